"""From text to a syntax tree, by the grammars in `grammars/`. Only this module imports lark."""

from functools import cache

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from hybridsp.errors import FormError
from hybridsp.notation.syntax import MAX_LENGTH, MAX_NESTING, TOO_DEEP, Node, Place, either
from hybridsp.notation.tokens import unquote
from hybridsp.resources import GRAMMARS

_END = "$END"
_IN_WORDS = {
    "a name": ("NAME", "QUOTED", "ID"),
    "a variable": ("VARIABLE",),
    "a number": ("NUMBER",),
    "a date or time": ("DATE", "TIME"),
    "a binder (λ, ∃, ∀)": ("_LAMBDA", "_EXISTS", "_FORALL"),
    "a negation": ("_NOT",),
    "a connective (∧, ∨, →)": ("_AND", "_OR", "_IMPLIES"),
    "a comparison": ("COMPARATOR", "_IN"),
    "an edge (1/1, Σ, E, Q, C, X1)": ("JOIN", "AGGREGATE", "MARK", "EXECUTE"),
    "an arity (/2)": ("ARITY",),
    "'⟨'": ("_OPEN",),
    "'⟩'": ("_CLOSE",),
    "the end of the form": (_END,),
}


def parse(text: str, notation: str) -> Node:
    if not text.strip():
        raise FormError("the form is empty")
    if len(text) > MAX_LENGTH:
        raise FormError(f"the form has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    parser = _parser(notation)
    try:
        return _node(parser.parse(text), text, 1)
    except UnexpectedInput as error:
        raise _syntax_error(error, text, parser) from None


@cache
def _parser(notation: str) -> Lark:
    return Lark.open(str(GRAMMARS / f"{notation}.lark"), parser="lalr", propagate_positions=True)


def _node(part: Tree[Token] | Token, source: str, depth: int) -> Node:
    if isinstance(part, Token):
        text = unquote(part) if part.type in ("QUOTED", "ID") else str(part)
        return Node(part.type, Place(source, part.start_pos or 0), text)
    place = Place(source, part.meta.start_pos)
    if depth > MAX_NESTING:
        raise place.error(TOO_DEEP)
    children = tuple(_node(child, source, depth + 1) for child in part.children)
    return Node(str(part.data), place, children=children)


def _syntax_error(error: UnexpectedInput, text: str, parser: Lark) -> FormError:
    offset = error.pos_in_stream or 0
    if isinstance(error, UnexpectedToken) and error.token.type == _END:
        offset, found = len(text.rstrip()), "the form ends"
    elif isinstance(error, UnexpectedToken):
        found = f"found {error.token[:20]!r}"
    elif text[offset] in "\"'":
        return Place(text, offset).error("this quote is never closed")
    else:
        found = f"found {text[offset]!r}"
    accepted = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    words = [words for words, tokens in _IN_WORDS.items() if accepted.intersection(tokens)]
    punctuation = sorted(
        f"'{terminal.pattern.value}'"
        for terminal in parser.terminals
        if terminal.name in accepted and terminal.pattern.type == "str"
    )
    return Place(text, offset).error(f"expected {either(punctuation + words)}, but {found}")
