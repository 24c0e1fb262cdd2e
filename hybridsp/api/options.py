"""The choices that the API and the commands share, in a module that is cheap to import."""

from collections.abc import Sequence

from hybridsp.errors import HybridspError
from hybridsp.neural.settings import PARTS, PRESETS

SUPERVISIONS = ("answers", "forms")
PARSERS = ("hybrid", "dcs", "ccg", "neural")
NETWORKS = tuple(PRESETS)
NETWORK_PARTS = tuple(PARTS)
DEFAULT_K = 5


def require(option: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise HybridspError(f"{option} must be one of {', '.join(choices)}, not {value!r}")
