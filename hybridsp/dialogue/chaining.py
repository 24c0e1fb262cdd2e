"""With no facts, whether the names of predicates suggest that a question builds on an answer."""

from hybridsp.dialogue.references import AGENT_SUFFIXES, PERSON_NOUNS
from hybridsp.lexicon.tokens import identifier_words
from hybridsp.logic.terms import Term, atoms

Noun = tuple[str, ...]


def chains(first: Term, second: Term) -> bool:
    """In a name such as `book.author`, the part before the last says what has the property."""
    match [_nouns_of_last_predicate(first), _nouns_of_last_predicate(second)]:
        case [[*_, owner, value], [*_, next_owner, _]] if owner and value and next_owner:
            return _are_alike(next_owner, value) and not _are_alike(next_owner, owner)
    return False


def _are_alike(one: Noun, other: Noun) -> bool:
    return one[-1] == other[-1] or (_is_a_person(one) and _is_a_person(other))


def _is_a_person(noun: Noun) -> bool:
    return noun[-1] in PERSON_NOUNS or noun[-1].removesuffix("s").endswith(AGENT_SUFFIXES)


def _nouns_of_last_predicate(form: Term) -> list[Noun]:
    names = [atom.predicate for atom in atoms(form)]
    return list(map(identifier_words, names[-1].split("."))) if names else []
