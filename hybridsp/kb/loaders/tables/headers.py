"""What the names of tables and columns say, read as words."""

import re
from collections.abc import Sequence

KEY_WORDS = frozenset({"id", "key", "code"})
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_FILLER = frozenset({"data", "dataset", "list", "table", "tbl", "info", "export", "final", "dim"})


def words(name: str) -> list[str]:
    """`unit`, `price` for `UnitPrice` and for `unit_price`."""
    return re.findall(r"[^\W_]+", _WORD_BREAK.sub(" ", name).casefold())


def table_words(table: str) -> list[str]:
    """The words that say what the rows are: `players` for `players_2024_export`."""
    found = words(table)
    return [word for word in found if word not in _FILLER and not word.isdecimal()] or found


def own_words(header: str, table: str) -> list[str]:
    """The header without the table's name before it: `name` for `ArtistName` in `artists`."""
    found = words(header)
    starts = (start for start in range(1, len(found) + 1) if is_row_of(found[:start], table))
    return found[next(starts, 0) :]


def subject_words(header: str) -> list[str]:
    """What a header that points to something calls it: `support`, `rep` for `SupportRepId`."""
    found = words(header)
    return found[:-1] if found and found[-1] in {*KEY_WORDS, "ids", "name", "fk"} else found


def mentions(header: str, table: str) -> bool:
    """Whether the header ends with the table's name, as `home_team` and `TeamId` do for `teams`."""
    found = subject_words(header)
    return any(is_row_of(found[start:], table) for start in range(len(found)))


def is_row_of(phrase: Sequence[str], table: str) -> bool:
    """Whether the words are the table's name, or its singular."""
    word = "".join(phrase)
    spellings = (word, f"{word}s", f"{word}es", f"{word[:-1]}ies", word.replace("person", "people"))
    return any("".join(name) in spellings for name in (words(table), table_words(table)))
