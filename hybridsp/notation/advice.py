"""What to tell someone who wrote a name that is unknown, or that means several things."""

from collections.abc import Iterable

from hybridsp.errors import FormError
from hybridsp.notation.names import Reference, key_of
from hybridsp.notation.syntax import Place, either

MAX_SUGGESTED = 3

_MAX_LISTED = 8
_MIN_SIMILARITY = 60
_SIMILARITY_MARGIN = 10  # how far behind the nearest name another may be


def nearest(name: str, known: list[str]) -> list[str]:
    from rapidfuzz import fuzz, process

    matches = process.extract(
        name,
        known,
        scorer=fuzz.ratio,
        processor=key_of,
        limit=MAX_SUGGESTED,
        score_cutoff=_MIN_SIMILARITY,
    )
    return [match for match, score, _ in matches if score >= matches[0][1] - _SIMILARITY_MARGIN]


def suggestion(options: Iterable[Reference]) -> str:
    spelled = [option.spell() for option in dict.fromkeys(options)][:MAX_SUGGESTED]
    return f"; did you mean {either(spelled)}?" if spelled else ""


def ambiguity(name: str, options: list[Reference], place: Place) -> FormError:
    listed = sorted(option.spell() for option in options)
    if len(listed) > _MAX_LISTED:
        listed[_MAX_LISTED:] = [f"one of {len(listed) - _MAX_LISTED} more"]
    return place.error(f"{Reference(name).spell()} is ambiguous; write {either(listed)}")
