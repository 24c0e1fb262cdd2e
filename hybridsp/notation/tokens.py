"""The text of the tokens in `grammars/tokens.lark`: quoted names, numbers, dates and times."""

import math
import re
from datetime import date, datetime, time

from hybridsp.errors import InexpressibleError
from hybridsp.logic.values import Value
from hybridsp.notation.syntax import Node

BOOLEANS = {"true": True, "false": False}

_NAME = re.compile(r"(?!λ)[^\W\d]\w*(\.\w+)*")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|U0010[0-9a-fA-F]{4}|.)|''")
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}


def is_name(text: str) -> bool:
    """Whether the text is one token without quotes."""
    return _NAME.fullmatch(text) is not None


def quote(text: str, marks: str = '""') -> str:
    def escape(char: str) -> str:
        if char in ("\\", marks[1]):
            return f"\\{char}"
        if char.isprintable():
            return char
        return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08x}"

    return f"{marks[0]}{''.join(map(escape, text))}{marks[1]}"


def quote_id(text: str) -> str:
    quoted = quote(text, "<>")
    return f"<\\{quoted[1:]}" if quoted[1] in "=;⟩ " else quoted


def unquote(token: str) -> str:
    def unescape(match: re.Match[str]) -> str:
        escaped = match[1]
        if escaped is None:  # Prolog doubles a single quote
            return "'" if token[0] == "'" else match[0]
        return chr(int(escaped[1:], 16)) if len(escaped) > 1 else _CONTROLS.get(escaped, escaped)

    return _ESCAPE.sub(unescape, token[1:-1])


def read_literal(node: Node) -> Value | None:
    """The number, date, time or boolean that a node spells, if it spells one."""
    try:
        match node.kind:
            case "NUMBER":
                return _number(node.text.replace("−", "-"))
            case "DATE":
                return (datetime if "T" in node.text else date).fromisoformat(node.text)
            case "TIME":
                return time.fromisoformat(node.text)
    except ValueError as error:
        raise node.place.error(f"this is not a valid {node.kind.lower()}: {error}") from None
    return BOOLEANS.get(node.word)


def _number(text: str) -> int | float:
    if not math.isfinite(float(text)):
        raise ValueError("it is too large")
    return int(text) if text.lstrip("-").isdigit() else float(text)


def write_literal(value: Value) -> str:
    """A number, date, time or boolean."""
    if isinstance(value, float) and not math.isfinite(value):
        raise InexpressibleError(f"no notation can write the number {value}")
    return value.isoformat() if isinstance(value, date | time) else str(value).lower()
