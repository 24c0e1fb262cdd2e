from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import hybridsp
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.index import CACHE_VARIABLE
from tests import library

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _temporary_cache(tmp_path_factory):
    """No test, nor any process that it starts, touches the user's own cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(CACHE_VARIABLE, str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    """The public benchmark data, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is not here")
    return folder


@pytest.fixture(scope="session")
def geobase(shared_data):
    return KnowledgeBase.load(shared_data / "geoquery" / "geobase.ttl")


@pytest.fixture(scope="session")
def bundled_kb():
    return KnowledgeBase.load()


@pytest.fixture(scope="session")
def library_facts(tmp_path_factory):
    return library.write_facts(tmp_path_factory.mktemp("library") / "facts")


@pytest.fixture(scope="session")
def library_examples(library_facts):
    rows = library.examples(library.SEEN)
    return library.write_examples(library_facts.with_name("train.jsonl"), rows)


@pytest.fixture(scope="session")
def library_model(library_facts, library_examples):
    """A DCS model's folder, beside its facts. Copy it before changing it."""
    model = library_facts.with_name("model")
    hybridsp.train(library_examples, model, supervision="answers", kb=library_facts, parser="dcs")
    return model


@pytest.fixture(scope="session")
def bundled_parser():
    return hybridsp.Parser.load()


@pytest.fixture(scope="session")
def many_parts(tmp_path_factory):
    path = tmp_path_factory.mktemp("parts") / "part.csv"
    path.write_text("name,weight\n" + "".join(f"P{n:05},{n % 97}\n" for n in range(100_000)))
    return path
