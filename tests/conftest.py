from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from hybridsp.kb import KnowledgeBase

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
