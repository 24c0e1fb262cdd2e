import json
import shutil
from pathlib import Path

import pytest

import hybridsp
from hybridsp.dcs import DcsProposer
from hybridsp.errors import FileError, ModelError
from hybridsp.hybrid import folder

QUESTION, ANSWER = "Who wrote Red Moon?", ["Ada Quill"]


@pytest.fixture
def model(library_model, tmp_path):
    """A copy of the model, moved together with a copy of its facts."""
    return shutil.copytree(library_model.parent, tmp_path / "moved") / "model"


def contents(path):
    return {file.relative_to(path): file.read_bytes() for file in path.rglob("*") if file.is_file()}


def test_a_model_finds_the_facts_that_moved_with_it_and_sees_new_ones(model):
    with (model.parent / "facts" / "book.csv").open("a") as books:
        books.write("Brand New,Finn Recto,12\n")
    assert hybridsp.Parser.load(model).parse("Who wrote Brand New?").answer == ["Finn Recto"]


def test_a_model_that_moved_alone_finds_its_facts(library_model, tmp_path):
    moved = shutil.copytree(library_model, tmp_path / "far" / "away")
    assert hybridsp.Parser.load(moved).parse(QUESTION).answer == ANSWER


def test_facts_that_do_not_fit_are_reported(model, bundled_kb):
    with pytest.raises(ModelError, match=r"does not fit .* lacks author/1"):
        hybridsp.Parser.load(model, bundled_kb)


def test_a_property_whose_kind_has_changed_is_reported(model):
    books = model.with_name("facts") / "book.csv"
    header, *rows = books.read_text().splitlines()
    books.write_text("\n".join([header, *(row.rpartition(",")[0] + ",many" for row in rows)]))
    with pytest.raises(ModelError, match="pages/2 held values of kind number and now of kind name"):
        hybridsp.Parser.load(model)


@pytest.mark.parametrize("name", ["dcs.json", "hybridsp.json"])
@pytest.mark.parametrize("damage", [None, b"", b"[]", b"\xff\x00", b'{"format": 2}'])
def test_damage_names_the_file(model, name, damage):
    (model / name).unlink()
    if damage is not None:
        (model / name).write_bytes(damage)
    with pytest.raises(ModelError, match=name):
        hybridsp.Parser.load(model)


@pytest.mark.parametrize("glosses", [["book"], {"buch": 1}])
def test_damaged_glosses_are_refused_on_loading(model, glosses):
    manifest = json.loads((model / "hybridsp.json").read_text())
    (model / "hybridsp.json").write_text(json.dumps(manifest | {"glosses": glosses}))
    with pytest.raises(ModelError, match="is damaged"):
        hybridsp.Parser.load(model)


def test_a_later_format_is_refused(model):
    manifest = json.loads((model / "hybridsp.json").read_text())
    (model / "hybridsp.json").write_text(json.dumps(manifest | {"format": 99}))
    with pytest.raises(ModelError, match="format 99"):
        hybridsp.Parser.load(model)


@pytest.mark.parametrize("target", ["facts", "train.jsonl"])
def test_output_never_replaces_what_is_not_a_model(model, target):
    root, before = model.parent, contents(model.parent)
    with pytest.raises(ModelError, match="is not a model"):
        hybridsp.train(
            root / "train.jsonl", root / target, supervision="answers", kb=root / "facts"
        )
    assert contents(root) == before


def test_a_file_named_like_a_manifest_does_not_make_a_model(tmp_path):
    (tmp_path / "hybridsp.json").write_text("my settings")
    with pytest.raises(ModelError, match="is not a model"):
        folder.check_destination(tmp_path)


def test_the_current_folder_is_not_replaced(model, monkeypatch):
    monkeypatch.chdir(model)
    with pytest.raises(ModelError, match="current folder"):
        folder.check_destination(Path())


def test_a_failed_training_leaves_the_model_whole(model):
    root = model.parent
    (root / "bad.jsonl").write_text('{"question": "Who?", "form": "writer("}\n')
    before = contents(root)
    with pytest.raises(FileError, match=r"bad\.jsonl, line 1"):
        hybridsp.train(root / "bad.jsonl", model, supervision="forms", kb=root / "facts")
    assert contents(root) == before


@pytest.mark.parametrize("moment", ["writing", "between the renames"])
def test_an_interrupted_save_leaves_the_model_whole(model, monkeypatch, moment):
    trained, before, rename = hybridsp.Parser.load(model).model, contents(model.parent), Path.rename

    def interrupt(*_):
        raise KeyboardInterrupt

    if moment == "writing":
        monkeypatch.setattr(DcsProposer, "save", interrupt)
    else:
        monkeypatch.setattr(
            Path, "rename", lambda a, b: (interrupt if a.name == "new" else rename)(a, b)
        )
    with pytest.raises(KeyboardInterrupt):
        folder.save(trained, model)
    assert contents(model.parent) == before


def test_saving_over_a_model_keeps_the_users_own_files(model):
    (model / "notes").mkdir()
    (model / "notes" / "dcs.json").write_text("mine")
    folder.save(hybridsp.Parser.load(model).model, model)
    assert (model / "notes" / "dcs.json").read_text() == "mine"
    assert hybridsp.Parser.load(model).parse(QUESTION).answer == ANSWER
