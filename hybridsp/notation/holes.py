"""Which tokens may be constants in each notation whose readings are reused."""

import re

from hybridsp.errors import FormError
from hybridsp.notation.geoquery.words import ANY, ID_SUFFIX, NOT_NAMES, identified
from hybridsp.notation.lambda_calculus.words import KEYWORDS
from hybridsp.notation.names import EXACT, KnownNames, Reference
from hybridsp.notation.prepared import Hole, Holes
from hybridsp.notation.syntax import Node, Place
from hybridsp.notation.tokens import BOOLEANS, read_literal, unquote

# As in grammars/tokens.lark.
_QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|''|[^'\\\n])*'"""
_NUMBER = r"[-−]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_NAME = r"(?!λ)[^\W\d]\w*+(?:\.\w+)*+"
_WORD = rf"(?:{_NAME}|{_QUOTED})"
_NAME_OR_CALL = rf"{_NAME}(?:\s*\()?"
# Times and what else starts with a digit are captured only to rule out reuse.
_LITERAL = rf"(?>{_DATE}|{_NUMBER})(?![\w:])|[0-9][\w:.+-]*"

_BINDER = r"(?:[λ\\∃∀{]|\b(?i:lambda|exists|forall)\b)\s*"
_VARIABLES = r"[^\W\dλ][^\Wλ]*(?:\s*,\s*[^\W\dλ][^\Wλ]*)*\.?"
_SHORT = r"[^\W\dλ][0-9]*"
_SHORT_NAME = re.compile(_SHORT)
_SHORT_BINDER = re.compile(rf"{_BINDER}{_SHORT}(?:\s*,\s*{_SHORT})*\.?")
_QUALIFIED = re.compile(rf"({_WORD})\s*:\s*({_WORD}|{_NUMBER})")
_PLAIN = re.compile(_WORD)
_ID = r"<(?![=;⟩\s])(?:\\.|[^>\\\n])+>"
_LAMBDA_WORDS = KEYWORDS | {"and", "or", "in"}

_ATOM = rf"(?:[a-z]\w*|{_QUOTED})"
_TYPED = re.compile(rf"([a-z]\w*){ID_SUFFIX}\(\s*({_ATOM})\s*(?:,\s*({_ATOM}|{ANY})\s*)?\)")


def _lambda_hole(token: str, names: KnownNames) -> Hole | None:
    if token[-1] == "(":
        return Hole(token)
    if _PLAIN.fullmatch(token):
        return _lambda_name(token, names)
    if _SHORT_BINDER.fullmatch(token):  # a longer variable might be taken for a constant
        return Hole(token)
    if re.match(_BINDER, token):
        return None
    if token[0] == "<":
        reference = Reference(unquote(token), EXACT)
    elif match := _QUALIFIED.fullmatch(token):
        reference = Reference(_text(match[2]), _text(match[1]))
    else:
        return _literal_hole(token)
    values = names.values(reference)
    return Hole(("qualified",), values) if values else None


def _lambda_name(token: str, names: KnownNames) -> Hole:
    name, word = _text(token), token.lower()
    values = names.values(Reference(name))
    if word in BOOLEANS:
        return Hole(token, [BOOLEANS[word], *values])
    is_special = word in _LAMBDA_WORDS or _SHORT_NAME.fullmatch(token) or names.predicates(name)
    return Hole(token if is_special or not values else ("name",), values)


def _geoquery_hole(token: str, names: KnownNames) -> Hole | None:
    if token[-1] == "(":
        return Hole(token)
    if not (match := _TYPED.fullmatch(token)):
        if not _PLAIN.fullmatch(token):
            return _literal_hole(token)
        is_constant = token.lower() in BOOLEANS or names.values(Reference(_text(token)))
        return None if is_constant else Hole(token)
    qualifier, name, region = match.groups()
    if name.lower() in NOT_NAMES or names.has(qualifier + ID_SUFFIX, 1):
        return None
    reference = Reference(_text(name), qualifier)
    values = identified(names, reference, _text(region)) if region else names.values(reference)
    return Hole((bool(region),), values) if values else None


def _literal_hole(token: str) -> Hole | None:
    """For a number or a date. A number may be a rank, and the rank 1 also goes unwritten."""
    kind = (
        "NUMBER" if re.fullmatch(_NUMBER, token) else "DATE" if re.fullmatch(_DATE, token) else ""
    )
    try:
        value = read_literal(Node(kind, Place(token, 0), token))
    except FormError:
        return None
    if value is None:
        return None
    return Hole(token if value == 1 else (kind, type(value) is int and value > 1), [value])


def _text(word: str) -> str:
    return unquote(word) if word[0] in "\"'" else word


def _prolog_hole(token: str, names: KnownNames) -> Hole | None:
    return Hole(token) if re.match("[A-Z_]", token) else _geoquery_hole(token, names)


def _any_of(*patterns: str) -> re.Pattern[str]:
    """One group around all the patterns, whose own groups no longer capture."""
    return re.compile("(" + re.sub(r"(?<!\\)\((?!\?)", "(?:", "|".join(patterns)) + ")")


_LAMBDA = _any_of(_BINDER + _VARIABLES, _QUALIFIED.pattern, _NAME_OR_CALL, _QUOTED, _ID, _LITERAL)
_GEOQUERY = _any_of(_TYPED.pattern, _NAME_OR_CALL, _QUOTED, _LITERAL)
HOLES = {
    "lambda": Holes(_LAMBDA, _lambda_hole),
    "prolog": Holes(_GEOQUERY, _prolog_hole),
    "funql": Holes(_GEOQUERY, _geoquery_hole),
}
