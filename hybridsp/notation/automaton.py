"""Runs the LALR tables that lark builds, straight into `Node`s: five times as fast as its own loop.

Tokens are chosen and trees are shaped as lark's contextual lexer and tree builder do it.
"""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from lark import Lark
from lark.grammar import Rule
from lark.lexer import TerminalDef

from hybridsp.notation.syntax import MAX_NESTING, TOO_DEEP, Node, Place
from hybridsp.notation.tokens import unquote

END = "$END"
_QUOTED = ("QUOTED", "ID")
_make = tuple.__new__  # a named tuple's own constructor takes twice as long


class _Reduction(NamedTuple):
    symbol: str
    size: int
    kept: tuple[tuple[int, bool], ...] | None
    """The position of each child, and whether it is a list. None if the one child stands as is."""
    kind: str
    """Empty for a rule whose children join those of its parent."""
    may_inline: bool


class _Scanner:
    """Finds the next token among those that one state accepts."""

    def __init__(self, terminals: list[TerminalDef], ignored: str) -> None:
        terminals.sort(
            key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value), t.name)
        )
        keywords = {
            name.name: [word for word in terminals if _is_keyword(word, name)] for name in terminals
        }
        self.keywords = {name: re.compile(_any(words)) for name, words in keywords.items() if words}
        """For a token that may be a keyword, the pattern that tells."""
        self.match = re.compile(rf"(?:{ignored})*+(?:{_any(terminals)}|(\Z))").match


class Automaton:
    def __init__(self, parser: Lark) -> None:
        tables = parser.parse_interactive("").parser_state.parse_conf
        self._parser = parser
        self._start, self._end = tables.start_state, tables.end_state
        reductions = {rule: _reduction(rule) for rule in parser.rules}
        self._actions: dict[int, dict[str, Any]] = {
            state: {str(symbol): reductions.get(to, to) for symbol, (_, to) in actions.items()}
            for state, actions in tables.states.items()
        }
        self._scanners: dict[int, _Scanner] = {}
        self._kept = {s.name for r in parser.rules for s in r.expansion if _is_kept(s, r)}

    def parse(self, text: str) -> Node | None:
        """None if the grammar refuses the text."""
        actions, scanners, kept = self._actions, self._scanners, self._kept
        state, position, depth = self._start, 0, 0
        states, starts = [state], [0]
        values: list[Any] = [None]
        while True:
            scanner = scanners.get(state) or self._scanner(state)
            if not (match := scanner.match(text, position)):
                return None
            kind = match.lastgroup or END
            start, position = match.span(match.lastindex or 0)
            if kind in scanner.keywords:
                keyword = scanner.keywords[kind].fullmatch(text, start, position)
                kind = (keyword and keyword.lastgroup) or kind
            while type(action := actions[state].get(kind)) is not int:
                if action is None:
                    return None
                if action.kept is None:
                    state = states[-1] = actions[states[-2]][action.symbol]
                else:
                    first = len(values) - action.size
                    offset = starts[first] if action.size else start
                    values[first:] = [_reduce(action, values[first:], text, offset)]
                    state = actions[states[first - 1]][action.symbol]
                    states[first:], starts[first:] = [state], [offset]
                    depth += 1
                if kind == END and state == self._end:
                    root: Node = values[-1]
                    return root if depth <= MAX_NESTING else _shallow(root)
            states.append(state := action)
            starts.append(start)
            if kind in kept:
                token = unquote(text[start:position]) if kind in _QUOTED else text[start:position]
                values.append(_make(Node, (kind, _make(Place, (text, start)), token, ())))
            else:
                values.append(None)

    def _scanner(self, state: int) -> _Scanner:
        terminals, ignored = self._parser.terminals, self._parser.ignore_tokens
        skipped = "|".join(t.pattern.to_regexp() for t in terminals if t.name in ignored)
        accepted = [terminal for terminal in terminals if terminal.name in self._actions[state]]
        return self._scanners.setdefault(state, _Scanner(accepted, skipped))


def _reduction(rule: Rule) -> _Reduction:
    symbol = str(rule.origin.name)
    kept = tuple(
        (at, not part.is_term and part.name.startswith("_"))
        for at, part in enumerate(rule.expansion)
        if _is_kept(part, rule)
    )
    may_inline, size = rule.options.expand1 and not rule.alias, len(rule.expansion)
    is_unit = may_inline and size == 1 and kept == ((0, False),)
    kind = "" if symbol.startswith("_") else str(rule.alias or symbol)
    return _Reduction(symbol, size, None if is_unit else kept, kind, may_inline)


def _is_kept(symbol: Any, rule: Rule) -> bool:
    return rule.options.keep_all_tokens or not (symbol.is_term and symbol.filter_out)


def _reduce(reduction: _Reduction, values: list[Any], text: str, offset: int) -> Node | list[Node]:
    children: list[Node] = []
    for at, is_list in reduction.kept or ():
        if is_list:
            children += values[at]
        else:
            children.append(values[at])
    if not reduction.kind:
        return children
    if reduction.may_inline and len(children) == 1:
        return children[0]
    return _make(Node, (reduction.kind, _make(Place, (text, offset)), "", tuple(children)))


def _shallow(root: Node) -> Node:
    level = [root]
    for _ in range(MAX_NESTING):
        level = [child for node in level for child in node.children if not child.kind.isupper()]
    if level:
        raise level[0].place.error(TOO_DEEP)
    return root


def _is_keyword(word: TerminalDef, name: TerminalDef) -> bool:
    """Whether a fixed word is also a whole match of a pattern that is as likely."""
    if (word.pattern.type, name.pattern.type) != ("str", "re") or word.priority != name.priority:
        return False
    match = re.match(name.pattern.to_regexp(), word.pattern.value)
    return bool(match and match[0] == word.pattern.value)


def _any(terminals: Collection[TerminalDef]) -> str:
    return "|".join(f"(?P<{t.name}>{t.pattern.to_regexp()})" for t in terminals) or "(?!)"
