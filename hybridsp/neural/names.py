"""What a step's name says of it, so that one that training never used can still be chosen."""

import re
from functools import lru_cache
from typing import NamedTuple

from hybridsp.actions import Step
from hybridsp.lexicon.tokens import identifier_words, stem
from hybridsp.logic.terms import Const
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity

_SEGMENT_BREAK = re.compile(r"[.:/#]")


class Name(NamedTuple):
    """`film.actor.date_of_birth` has the qualifiers film and actor, and then its own words."""

    qualifiers: tuple[str, ...] = ()
    own: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return " ".join([*dict.fromkeys(self.qualifiers), *self.own])


@lru_cache(maxsize=1 << 16)
def name_of(step: Step) -> Name:
    match step:
        case Predicate(name):
            *qualifiers, own = _SEGMENT_BREAK.split(name.rpartition(":")[2] or name)
            return Name(identifier_words(" ".join(qualifiers)), identifier_words(own))
        case Const(Entity() as entity):
            return Name(own=identifier_words(entity.local_name))
        case Const(str(text)):
            return Name(own=identifier_words(text))
    return Name()


def features(step: Step) -> list[str]:
    """What steps of like names have in common."""
    name = name_of(step)
    if not name.own:
        return []
    kind = f"predicate {step.arity}" if isinstance(step, Predicate) else "constant"
    found = [kind, f"{kind}, length {len(name.own)}"]
    if isinstance(step, Predicate):
        path = _SEGMENT_BREAK.split(step.name)
        found += (f"under {'.'.join(path[:end])}" for end in range(1, len(path)))
        found += (f"qualifier {stem(word)}" for word in name.qualifiers)
        found += (f"word {stem(word)}" for word in name.own)
        found.append(f"called {path[-1]}")
    return list(dict.fromkeys(found))
