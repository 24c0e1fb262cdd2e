"""Lexical entries, and how they are written: `saw := (S\\NP)/NP : λy.λx.saw(x, y)`."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from hybridsp.ccg.categories import Atomic, Category, Functor, Slash, forward
from hybridsp.ccg.signatures import saturate
from hybridsp.errors import FormError
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon.general import Phrase
from hybridsp.lexicon.tokens import words
from hybridsp.logic.terms import Term
from hybridsp.notation import read_expression, write_expression
from hybridsp.notation.syntax import TOO_DEEP, Place, either
from hybridsp.resources import GRAMMARS

_EXPECTED = "expected `words := category : meaning` or `category => category : meaning`"


class Entry(NamedTuple):
    phrase: Phrase
    """Empty for a type shift `X => Y`, which is an unspoken word of category `Y/X`."""
    category: Category
    meaning: Term


def read_entries(text: str, kb: KnowledgeBase | None = None) -> list[Entry]:
    """One entry a line, but for blank lines and `#` comments. Errors give the line and column."""
    entries = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip() and not line.lstrip().startswith("#"):
                entries.append(_entry(line, kb))
        except FormError as error:
            message = str(error).removeprefix("line 1, ")
            raise type(error)(f"line {number}, {message}") from None
        except RecursionError:
            raise FormError(f"line {number}: {TOO_DEEP}") from None
    return entries


def write_entries(entries: Iterable[Entry], kb: KnowledgeBase | None = None) -> str:
    """The inverse of `read_entries`."""
    return "".join(f"{_left_side(e)} : {write_expression(e.meaning, kb)}\n" for e in entries)


def _left_side(entry: Entry) -> str:
    if entry.phrase:
        return f"{' '.join(entry.phrase)} := {entry.category}"
    assert isinstance(entry.category, Functor)
    return f"{entry.category.argument} => {entry.category.result}"


@cache
def _parser() -> Lark:
    return Lark.open(str(GRAMMARS / "ccg.lark"), parser="lalr")


def _entry(line: str, kb: KnowledgeBase | None) -> Entry:
    try:
        left, right, written = _parser().parse(line).children
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        offset = len(line) if ended else error.pos_in_stream or 0
        raise Place(line, offset).error(_EXPECTED) from None
    assert isinstance(written, Token)
    category = _category(right, line)
    if not isinstance(left, Token):
        phrase, category = Phrase(), forward(category, _category(left, line))
    elif not (phrase := words(left)):
        raise _place(left, line).error("an entry needs at least one word")
    # Blanks in place of the rest keep the columns of the reader's errors true.
    meaning = read_expression(written.rjust(len(line)), kb)
    try:
        saturate(category, meaning)
    except FormError as error:
        message = f"the meaning does not fit the category {category}: {error}"
        raise _place(written, line).error(message, type(error)) from None
    return Entry(phrase, category, meaning)


def _category(node: Tree[Token] | Token, line: str) -> Category:
    assert isinstance(node, Tree)
    match node.children:
        case [result, slash, argument]:
            return Functor(_category(result, line), Slash(str(slash)), _category(argument, line))
    (name,) = node.children
    assert isinstance(name, Token)
    if name.upper() not in Atomic.__members__:
        raise _place(name, line).error(f"unknown category {name}; choose {either(Atomic)}")
    return Atomic(name.upper())


def _place(token: Token, line: str) -> Place:
    return Place(line, token.start_pos or 0)
