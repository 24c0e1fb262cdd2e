"""When a name in a form is the name of an entity or a predicate."""

import re
import unicodedata

_SEPARATORS = re.compile(r"[\s_,]+")


def name_key(name: str) -> str:
    """What is left of a name when letter case and word separators do not count."""
    return _SEPARATORS.sub(" ", unicodedata.normalize("NFC", name).casefold()).strip()
