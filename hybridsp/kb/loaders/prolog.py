"""Prolog facts, read as data: nothing in the file is run.

Atoms are entities, strings are text, and a list gives one row for each of its members.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import product
from math import prod
from pathlib import Path
from typing import NamedTuple

from hybridsp.errors import FileError
from hybridsp.files import place, read_text
from hybridsp.kb.facts import Facts
from hybridsp.kb.literals import finite_number, has_leading_zero
from hybridsp.kb.loaders.limits import MAX_DEPTH
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Value
from hybridsp.progress import log

MAX_ROWS_OF_A_FACT = 1_000_000

_TOKEN = re.compile(
    r"""(?:\s++|%.*+|/\*(?s:.*?)\*/)*+
    (?: (?P<character>0'(?:\\.|''|.))
      | (?P<number>-?[0-9]++(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)
      | (?P<word>\w++)
      | (?P<quoted>'(?:[^'\\\n]++|''|\\(?:x[0-9a-fA-F]+\\|[0-7]+\\|(?s:.)))*+')
      | (?P<string>"(?:[^"\\\n]++|""|\\(?:x[0-9a-fA-F]+\\|[0-7]+\\|(?s:.)))*+")
      | (?P<end>\.(?=\s|%|\Z))
      | (?P<unclosed>/\*|['"])
      | (?P<mark>[-+*/\\^<>=~:.?@#&$]++|\S)
      | (?P<finished>\Z) )""",
    re.VERBOSE,
)
_ESCAPE = r"\\(?:x([0-9a-fA-F]+)\\|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|([0-7]+)\\|(?s:.))"
_ESCAPES = {quote: re.compile(f"{quote * 2}|{_ESCAPE}") for quote in "'\""}
_CHARACTERS = dict(zip("abfnrtv\\'\"`", "\a\b\f\n\r\t\v\\'\"`", strict=True)) | {"\n": ""}
_BOOLEANS = {"true": True, "false": False}
_NECKS = (":-", "-->", "?-")
_QUOTE_NAMES = "quote a name that starts with a capital"
_make = tuple.__new__  # a named tuple's own constructor takes twice as long


class _Token(NamedTuple):
    kind: str
    text: str
    position: int
    is_variable: bool


def load_prolog(path: Path, facts: Facts) -> None:
    """Add a file's facts. Directives are passed over, and so are predicates defined by rules."""
    reader = _Reader(path)
    stated: set[Predicate] = set()
    ruled: dict[Predicate, list[list[_Token]]] = {}
    for clause in reader.clauses():
        if clause[0].text in _NECKS:
            continue
        if any(token.text in _NECKS or token.is_variable for token in clause):
            ruled.setdefault(reader.head(clause), []).append(clause)
            continue
        name, arguments = reader.fact(clause)
        stated.add(Predicate(name, len(arguments)))
        for row in product(*arguments) if arguments else ():
            facts.add(name, *row)
    for predicate, rules in ruled.items():
        if predicate in stated:  # its facts alone would give answers that are incomplete
            reason = f"{predicate} has facts, but here a rule or a variable, which is not run"
            raise reader.error(rules[0][0], f"{reason}; {_QUOTE_NAMES}, or write a view")
        if not any(token.text in _NECKS for rule in rules for token in rule):
            variable = next(token for token in rules[0] if token.is_variable)
            raise reader.error(variable, f"{variable.text} is a variable; {_QUOTE_NAMES}")
    if not any(predicate.arity for predicate in stated):
        raise FileError(f"{path}: the file holds no facts")
    if ruled:
        log.warning("%s: rules are not run, so these are left out: %s", path, _listed(ruled))
    for label, entity in reader.entities.items():
        facts.labels.setdefault(entity, label)


class _Reader:
    def __init__(self, path: Path) -> None:
        self.entities: dict[str, Entity] = {}
        self._path, self._text = path, read_text(path)
        self._ahead: list[_Token] = []
        """What is left of the clause being read, last token first."""

    def error(self, token: _Token, reason: str) -> FileError:
        line = self._text.count("\n", 0, token.position) + 1
        return FileError(f"{place(self._path, line)}: {reason}")

    def clauses(self) -> Iterator[list[_Token]]:
        """The tokens of each clause, with its full stop."""
        clause: list[_Token] = []
        for found in _TOKEN.finditer(self._text):
            kind = found.lastgroup or ""
            text = found[kind]
            is_variable = kind == "word" and (text[0] == "_" or text[0].isupper())
            token = _make(_Token, (kind, text, found.start(kind), is_variable))
            if kind == "unclosed":
                raise self.error(token, f"{token.text} is never closed")
            if kind == "finished":
                break
            clause.append(token)
            if kind == "end":
                yield clause
                clause = []
        if clause:
            raise self.error(clause[-1], "the last clause has no full stop")

    def head(self, rule: list[_Token]) -> Predicate:
        """The predicate that a rule defines."""
        depth, arity = 0, 0
        for position, token in enumerate(rule[1:], 2):
            depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
            arity += depth == 1 and token.text == ","
            if depth <= 0:
                if token.text == ")" and not any(part.is_variable for part in rule[:position]):
                    self._check_continues(token, rule[position])
                return Predicate(self._atom(rule[0]), arity + (token.text == ")"))
        raise self.error(rule[-1], "a bracket is never closed")

    def fact(self, clause: list[_Token]) -> tuple[str, list[list[Value]]]:
        """A fact's name, and the values in each of its places."""
        self._ahead = clause[::-1]
        name = self._atom(self._ahead.pop())
        arguments = self._terms(")", 1) if self._take("(") else []
        if self._ahead[-1].kind != "end":
            raise self.error(
                clause[-len(self._ahead) - 1], f"expected a full stop before {self._next()}"
            )
        if prod(map(len, arguments)) > MAX_ROWS_OF_A_FACT:
            raise self.error(
                clause[0], f"its lists give more than the limit of {MAX_ROWS_OF_A_FACT:,} rows"
            )
        return name, arguments

    def _check_continues(self, last: _Token, following: _Token) -> None:
        """A fact that has lost its full stop must not vanish into the rule or directive below."""
        if following.kind in ("word", "quoted") or self._text[following.position - 1] == "\n":
            raise self.error(last, f"expected a full stop before {following.text}")

    def _terms(self, closer: str, depth: int) -> list[list[Value]]:
        if depth > MAX_DEPTH:
            raise self.error(self._ahead[-1], f"nested deeper than the limit of {MAX_DEPTH}")
        terms = [self._term(depth)]
        while self._take(","):
            terms.append(self._term(depth))
        if not self._take(closer):
            raise self.error(self._ahead[-1], f"expected , or {closer} before {self._next()}")
        return terms

    def _term(self, depth: int) -> list[Value]:
        """The members of a list, or else one value."""
        if self._take("["):
            terms = [] if self._take("]") else self._terms("]", depth + 1)
            return [member for term in terms for member in term]
        token = self._ahead.pop()
        if token.kind == "string":
            return [self._unquote(token)]
        if token.kind == "number":
            if has_leading_zero(token.text):
                raise self.error(token, f"{token.text} would lose its leading zero; quote it")
            if (number := finite_number(token.text)) is None:
                raise self.error(token, "the number is too large")
            return [number]
        name = self._atom(token)
        if self._take("("):
            return [self._compound(token, name, self._terms(")", depth + 1))]
        if token.text in _BOOLEANS:
            return [_BOOLEANS[name]]
        return [self._entity(name)]

    def _entity(self, name: str) -> Entity:
        return self.entities.get(name) or self.entities.setdefault(name, Entity(name))

    def _compound(self, token: _Token, name: str, arguments: list[list[Value]]) -> Value:
        """`date(2020, 3, 4)` is a day. Any other term is an entity, named as it is written."""
        match name, arguments:
            case "date", [[int(year)], [int(month)], [int(day)]]:
                try:
                    return date(year, month, day)
                except (ValueError, OverflowError) as error:
                    raise self.error(token, "not a day as date(year, month, day)") from error
        parts = (
            str(values[0]) if len(values) == 1 else f"[{_listed(values)}]" for values in arguments
        )
        return self._entity(f"{name}({_listed(parts)})")

    def _atom(self, token: _Token) -> str:
        if token.kind == "quoted":
            return self._unquote(token)
        if token.kind != "word" or token.is_variable:
            raise self.error(token, f"expected a name in lower case or in quotes, not {token.text}")
        return token.text

    def _unquote(self, token: _Token) -> str:
        def character(escape: re.Match[str]) -> str:
            if escape.lastindex:
                point = int(escape[escape.lastindex], 8 if escape.lastindex == 4 else 16)
                if point <= sys.maxunicode and not 0xD800 <= point <= 0xDFFF:
                    return chr(point)
            elif escape[0][1] in _CHARACTERS:
                return _CHARACTERS[escape[0][1]]
            raise self.error(token, f"{escape[0]} is no escape; write a backslash as \\\\")

        return _ESCAPES[token.text[0]].sub(character, token.text[1:-1])

    def _take(self, mark: str) -> bool:
        return self._ahead[-1].text == mark and bool(self._ahead.pop())

    def _next(self) -> str:
        return "the full stop" if self._ahead[-1].kind == "end" else self._ahead[-1].text


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
