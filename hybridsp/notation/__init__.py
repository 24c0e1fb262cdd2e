"""Readers and writers of the notations. `docs/notations.md` is their reference.

Each notation is a subpackage, whose `reader` and `writer` are imported when they are first used,
so that writing a form never loads the parser.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from types import ModuleType

from hybridsp.errors import FormError, InexpressibleError
from hybridsp.kb import KnowledgeBase
from hybridsp.logic.terms import Term
from hybridsp.logic.trees import Tree
from hybridsp.notation.names import KnownNames, Names, names_of
from hybridsp.notation.prepared import PreparedReader
from hybridsp.notation.syntax import TOO_DEEP, either

__all__ = [
    "NOTATIONS",
    "OUTPUT_NOTATIONS",
    "read",
    "read_expression",
    "read_relation",
    "read_tree",
    "write",
    "write_expression",
    "write_tree",
]

NOTATIONS = ("lambda", "dcs", "prolog", "funql", "mspars", "sparql")
OUTPUT_NOTATIONS = (*NOTATIONS, "sql", "english")
"""The last two can only be written."""


def read(text: str, notation: str = "lambda", kb: KnowledgeBase | None = None) -> Term:
    """The canonical, well-typed form that a text means. With no `kb`, names are as written."""
    names = names_of(kb)
    if not isinstance(names, KnownNames):
        return _read(notation, text, names)
    if (reader := names.readers.get(notation)) is None:
        from hybridsp.notation.holes import HOLES

        if notation not in HOLES:
            return _read(notation, text, names)
        reader = PreparedReader(partial(_read, notation), HOLES[notation], names).read
        names.readers[notation] = reader
    return reader(text)


def write(form: Term, notation: str = "lambda", kb: KnowledgeBase | None = None) -> str:
    """A text that means the same as a canonical form, or else `InexpressibleError`."""
    with _using(notation, "writer") as writer:
        text: str = writer.write(form, names_of(kb))
    return text


def read_relation(text: str, kb: KnowledgeBase | None = None) -> Term:
    """A canonical, kind-checked relation of any arity, in the lambda notation."""
    with _using("lambda", "reader") as reader:
        relation: Term = reader.read_relation(text, names_of(kb))
    return relation


def read_expression(text: str, kb: KnowledgeBase | None = None) -> Term:
    """Any closed lambda term, higher-order too: beta-normal, but not checked or canonical."""
    with _using("lambda", "reader") as reader:
        term: Term = reader.read_expression(text, names_of(kb))
    return term


def write_expression(term: Term, kb: KnowledgeBase | None = None) -> str:
    """The inverse of `read_expression`."""
    with _using("lambda", "writer") as writer:
        text: str = writer.write_expression(term, names_of(kb))
    return text


def read_tree(text: str, kb: KnowledgeBase | None = None) -> Tree:
    """A DCS tree, not lowered, so that it may still have marks to execute."""
    with _using("dcs", "reader") as reader:
        tree: Tree = reader.read_tree(text, names_of(kb))
    return tree


def write_tree(tree: Tree, kb: KnowledgeBase | None = None) -> str:
    """The inverse of `read_tree`."""
    with _using("dcs", "writer") as writer:
        text: str = writer.write_tree(tree, names_of(kb))
    return text


def _read(notation: str, text: str, names: Names) -> Term:
    with _using(notation, "reader") as reader:
        form: Term = reader.read(text, names)
    return form


@cache
def _module(notation: str, role: str) -> ModuleType:
    package = "lambda_calculus" if notation == "lambda" else notation
    return import_module(f"{__name__}.{package}.{role}")


@contextmanager
def _using(notation: str, role: str) -> Iterator[ModuleType]:
    choices = NOTATIONS if role == "reader" else OUTPUT_NOTATIONS
    if notation not in choices:
        raise FormError(f"unknown notation {notation!r}; choose {either(choices)}")
    try:
        yield _module(notation, role)
    except InexpressibleError as error:
        raise InexpressibleError(f"{notation} cannot express this form: {error}") from None
    except RecursionError:  # a short text can still reduce to a very deep term
        raise FormError(TOO_DEEP) from None
