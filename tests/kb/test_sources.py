import pytest

from hybridsp.errors import FileError
from hybridsp.kb.loaders.loading import load_facts
from hybridsp.kb.loaders.locating import source_files


def test_a_folder_gives_its_files_of_facts_and_nothing_else(tmp_path):
    files = {
        "a.TTL": "<x> <p> 1 .",
        "b.csv": "name\nAda\n",
        "c.txt": "x|q|y\n",
        ".hidden.ttl": "!",
        "README.txt": "a|b|c\n",
        "notes.txt": "First, second, third\n",
        "train.jsonl": "{}",
        "train.csv": "Question,Answer\nWho?,Ada\n",
        "extra.views": "!",
        "old.csv/d.ttl": "!",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    facts = load_facts([tmp_path, tmp_path / "extra.views", tmp_path / "b.csv"])
    assert {str(predicate) for predicate in facts.rows} == {"p/2", "b/1", "name/2", "q/2"}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("kb_ttl", "holds no triples"),
        ("kb_txt", "no triples or table"),
        ("kb_pdf", "not a supported kind"),
        ("kb_views", "need a file of facts"),
    ],
)
def test_a_file_without_facts_is_refused(load, name, message):
    with pytest.raises(FileError, match=f"{name}: .*{message}".replace("_", r"\.")):
        load(**{name: ""})


@pytest.mark.parametrize(("name", "message"), [("gone.ttl", "no such file"), ("", "no files")])
def test_a_missing_file_or_an_empty_folder_is_refused(tmp_path, name, message):
    with pytest.raises(FileError, match=message):
        load_facts([tmp_path / name])


def test_two_tables_with_one_name_are_kept_apart(load):
    loaded = load(pets_csv="name\nRex\n", pets_tsv="name\nTom\n")
    assert (loaded.members("pets_csv"), loaded.members("pets_tsv")) == ({"<Rex>"}, {"<Tom>"})


def test_what_looks_like_data_is_not_passed_over_in_silence(tmp_path, caplog):
    reported = {
        "sales.xlsb": "",
        "faq.csv": "question,answer\nWho?,Ada\n",
        "other.toml": "",
        "2020/more.csv": "name\nBo\n",
    }
    quiet = {"a.csv": "name\nAda\n", "logo.png": "", "train.jsonl": '{"question": "Who?"}'}
    for name, text in (reported | quiet | {"model/hybridsp.json": "{}"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    skipped = load_facts([tmp_path]).notes["skipped"]
    assert set(skipped) == {str(tmp_path / name.split("/")[0]) for name in reported}
    assert all(f"{path} is left out" in caplog.text for path in skipped)


def test_the_files_that_are_read_include_settings_and_views(tmp_path):
    for name in ("a.csv.gz", "a.toml", "a.views", "b.csv", "hybridsp.toml", "logo.png"):
        (tmp_path / name).touch()
    of_file = {path.name for path in source_files([tmp_path / "a.csv.gz"])}
    assert of_file == {"a.csv.gz", "a.toml", "a.views"}
    assert {path.name for path in source_files([tmp_path])} == of_file | {"b.csv", "hybridsp.toml"}
