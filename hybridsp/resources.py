"""Where the bundled grammars and knowledge bases lie, in a wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

GRAMMARS = _ROOT / "grammars"
ENGLISH_WEIGHTS = GRAMMARS / "english_weights.json"
BUNDLED_FACTS = _ROOT / "kb" / "us_geography" / "facts.ttl"
BUNDLED_MODEL = _ROOT / "kb" / "us_geography" / "model"
