"""When a name that a person typed is the same as one in the facts."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_LOOK_ALIKES = str.maketrans("øłđı‘’“”–—−", "oldi''\"\"---")


def fold(text: str) -> str:
    """The text without its case, accents and padding."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return " ".join(plain.translate(_LOOK_ALIKES).split())
