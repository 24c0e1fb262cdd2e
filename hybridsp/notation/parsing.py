"""From text to a syntax tree, by the grammars in `grammars/`. Lark explains any failure."""

from functools import cache

from lark import Lark, UnexpectedInput, UnexpectedToken

from hybridsp.errors import FormError
from hybridsp.notation.automaton import END, Automaton
from hybridsp.notation.syntax import MAX_LENGTH, Node, Place, either
from hybridsp.resources import GRAMMARS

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
    "the end of the form": (END,),
}


def parse(text: str, notation: str) -> Node:
    if not text.strip():
        raise FormError("the form is empty")
    if len(text) > MAX_LENGTH:
        raise FormError(f"the form has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    parser, automaton = _parser(notation)
    if tree := automaton.parse(text):
        return tree
    try:
        parser.parse(text)
    except UnexpectedInput as error:
        raise _syntax_error(error, text, parser) from None
    raise AssertionError("lark accepts what its own tables refuse")


@cache
def _parser(notation: str) -> tuple[Lark, Automaton]:
    parser = Lark.open(str(GRAMMARS / f"{notation}.lark"), parser="lalr")
    return parser, Automaton(parser)


def _syntax_error(error: UnexpectedInput, text: str, parser: Lark) -> FormError:
    offset = error.pos_in_stream or 0
    if isinstance(error, UnexpectedToken) and error.token.type == END:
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
