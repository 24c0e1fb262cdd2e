import os
import pickle
import stat
import subprocess
import sys

import numpy as np
import pytest

from hybridsp import KnowledgeBase, execute
from hybridsp.kb import index
from hybridsp.kb.loaders import loading

TURTLE = """@prefix : <http://e.org/> .
:a a :dog ; :name "Rex" ; :age 3 ; :good true . :b a :dog ; :age "4" ."""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv(index.CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(index, "MIN_BYTES", 0)
    return tmp_path / "cache"


@pytest.fixture
def source(tmp_path, cache):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "dogs.ttl").write_text(TURTLE)
    return tmp_path / "data" / "dogs.ttl"


@pytest.fixture
def parses(monkeypatch):
    """Grows by one each time that sources are parsed."""
    calls, load_facts = [], loading.load_facts
    monkeypatch.setattr(
        loading, "load_facts", lambda paths: calls.append(paths) or load_facts(paths)
    )
    return calls


def age_of_rex(path):
    return execute("age(rex)", KnowledgeBase.load(path)).answer


def contents(kb):
    rows = {p: list(map(kb.dictionary.decode, r.columns)) for p, r in kb.relations.items()}
    schema = kb.schema.signatures, kb.schema.events, list(map(kb.schema.sort_of, kb.entities))
    return rows, schema, dict(kb.labels), dict(kb.aliases), kb.predicate_words, kb.notes


def test_the_index_gives_what_parsing_gave(cache, parses):
    parsed, opened = KnowledgeBase.load(), KnowledgeBase.load()
    assert len(parses) == 1
    assert contents(opened) == contents(parsed) == contents(pickle.loads(pickle.dumps(opened)))
    assert execute("sum(λx.state(x), population)", opened) == execute(
        "sum(λx.state(x), population)"
    )


def test_small_sources_get_no_index(source, cache, monkeypatch):
    monkeypatch.setattr(index, "MIN_BYTES", len(TURTLE) + 1)
    assert age_of_rex(source) == [3]
    assert not cache.exists()


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX's")
def test_the_index_is_private_and_the_data_untouched(source, cache):
    folder = KnowledgeBase.load(source).index.path
    modes = [path.stat().st_mode for path in (cache, folder, folder / "facts.arrays")]
    assert list(map(stat.S_IMODE, modes)) == [0o700, 0o700, 0o600]
    assert list(source.parent.iterdir()) == [source]


@pytest.mark.parametrize("tick", [-100, 100], ids=["old file", "new file"])
def test_an_edit_that_keeps_the_size_and_date_is_noticed(source, cache, monkeypatch, tick):
    monkeypatch.setattr(index, "_CLOCK_TICK_SECONDS", tick)
    before = source.stat()
    assert age_of_rex(source) == [3]
    if tick > 0:  # as on a file system whose clock has not moved on
        state = index._state([source])
        monkeypatch.setattr(index, "_state", lambda paths: state)
    source.write_text(TURTLE.replace("3", "5").replace("Rex", "REX"))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert age_of_rex(source) == [5]
    assert len(list(cache.rglob("facts.arrays"))) == 1


def test_a_file_that_changes_while_it_is_read_is_not_indexed(source, monkeypatch):
    load_facts = loading.load_facts

    def load_then_edit(paths):
        facts = load_facts(paths)
        source.write_text(TURTLE.replace("3", "30"))
        return facts

    monkeypatch.setattr(loading, "load_facts", load_then_edit)
    assert KnowledgeBase.load(source).index is None


def test_new_files_and_new_code_are_noticed(source, parses, monkeypatch):
    assert age_of_rex(source.parent) == [3]
    source.with_name("more.nt").write_text('<http://e.org/a> <http://e.org/age> "6" .')
    assert age_of_rex(source.parent) == [3, 6]
    monkeypatch.setattr(index, "_code_digest", lambda: "another version")
    assert age_of_rex(source.parent) == [3, 6]
    assert len(parses) == 3


def test_any_damage_is_noticed_and_repaired(source):
    def look_up():
        kb = KnowledgeBase.load(source)
        return kb.find_named("rex"), contents(kb)

    expected = look_up()
    folder = KnowledgeBase.load(source).index.path
    for path in (folder / "entity-names.derived", folder / "facts.arrays"):
        whole = path.read_bytes()
        flipped = [
            whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
            for at in range(0, len(whole), len(whole) // 8)
        ]
        for damaged in [b"", whole[:20], whole[:-1], whole + b"\0", *flipped]:
            path.unlink()
            path.write_bytes(damaged)
            assert look_up() == expected
            assert path.read_bytes() == whole


def test_a_cache_that_cannot_be_written_costs_only_time(source, cache, caplog):
    cache.write_text("a file is in the way")
    assert age_of_rex(source) == age_of_rex(source) == [3]
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_warnings_are_repeated_from_the_index(source, parses, caplog):
    source.with_name("other.odd").write_text("?")
    for _ in range(2):
        KnowledgeBase.load(source.parent)
    assert len(parses) == 1
    assert caplog.text.count("other.odd is left out") == 2


def test_derived_arrays_last_as_long_as_the_facts_and_views(source):
    def derived(number):
        arrays = {"n": np.full((2, 1), number), "none": np.empty(0, np.uint8)}
        return KnowledgeBase.load(source).derived("test-1", lambda: arrays)["n"].tolist()

    assert derived(1) == derived(2) == [[1], [1]]
    source.write_text(TURTLE + " :c a :dog .")
    assert derived(3) == [[3], [3]]
    source.with_suffix(".views").write_text("old(x) := age(x) > 3")
    assert derived(4) == derived(5) == [[4], [4]]


def test_indexes_of_lost_sources_and_unused_ones_are_removed(source, cache):
    paths = [source.with_name(f"{name}.ttl") for name in ("lost", "unused", "kept")]
    for path in paths:
        path.write_text(TURTLE)
    lost, unused, kept = (KnowledgeBase.load(path).index.path for path in paths)
    paths[0].unlink()
    (kept / "crashed.part").touch()
    (cache / "indexes" / "not ours").mkdir()
    for path in (unused, kept / "crashed.part", cache / "indexes" / "not ours"):
        os.utime(path, (0, 0))
    new = KnowledgeBase.load(source).index.path
    assert set(lost.parent.iterdir()) == {kept, new, cache / "indexes" / "not ours"}
    assert not (kept / "crashed.part").exists()


def test_processes_may_build_at_once(source, cache, parses):
    source.write_text(TURTLE + "".join(f":dog{n} :age {n} .\n" for n in range(30_000)))
    script = "import sys, hybridsp; print(hybridsp.execute('age(rex)', sys.argv[1]).answer)"
    command = [sys.executable, "-c", script, source]
    builders = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [builder.communicate()[0] for builder in builders] == ["[3]\n"] * 2
    assert age_of_rex(source) == [3]
    assert not parses
    assert not list(cache.rglob("*.part"))
