"""A labelled tree as an SVG picture, for the page and for notebooks."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

from hybridsp.printing import printable

if TYPE_CHECKING:
    from hybridsp.hybrid.drawing import Node

# In pixels. The type is monospaced, so a label's width is known without a font.
_LETTER, _PADDING, _GAP, _HEIGHT, _LEVEL = 8, 10, 14, 26, 70
_MAX_LABEL = 60
# Fill and ink. Every text has its own fill, so that it reads on a light or a dark page.
_COLOURS = {
    "predicate": ("#dcebff", "#0b3d91"),
    "constant": ("#d9f3e1", "#0d5228"),
    "operator": ("#ffe9c7", "#6b3d00"),
}
_PLAIN = ("#eceff3", "#39424e")


def picture(root: Node) -> str:
    width, height = _breadth(root), _depth(root) * _LEVEL + _HEIGHT
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="monospace" font-size="13" '
        f'text-anchor="middle">{"".join(_shapes(root, width / 2, _HEIGHT / 2))}</svg>'
    )


def _shapes(node: Node, x: float, y: float) -> Iterator[str]:
    left = x - sum(map(_breadth, node.children)) / 2
    for child in node.children:
        below, breadth = y + _LEVEL, _breadth(child)
        middle, left = left + breadth / 2, left + breadth
        yield f'<path d="M{x} {y}L{middle} {below}" stroke="#8b96a5" stroke-width="1.5"/>'
        if child.edge:
            yield _box(child.edge, x + (middle - x) * 0.55, y + _LEVEL * 0.52, 18, _PLAIN)
        yield from _shapes(child, middle, below)
    yield _box(node.label, x, y, _HEIGHT, _COLOURS.get(node.kind, _PLAIN))


def _box(label: str, x: float, y: float, height: int, colours: tuple[str, str]) -> str:
    width, (fill, ink) = _width(label) + height - _HEIGHT, colours
    return (
        f'<rect x="{x - width / 2}" y="{y - height / 2}" width="{width}" height="{height}" '
        f'rx="7" fill="{fill}"/>'
        f'<text x="{x}" y="{y + 4.5}" fill="{ink}">{escape(_shown(label))}</text>'
    )


def _shown(label: str) -> str:
    short = label if len(label) <= _MAX_LABEL else label[: _MAX_LABEL - 1] + "…"
    return printable(short)


def _width(label: str) -> int:
    cells = sum(1 + (east_asian_width(letter) in "WF") for letter in _shown(label))
    return cells * _LETTER + 2 * _PADDING


def _breadth(node: Node) -> int:
    own = max(_width(node.label), 2 * _width(node.edge) - 2 * _PADDING) + _GAP
    return max(own, sum(map(_breadth, node.children)))


def _depth(node: Node) -> int:
    return max((1 + _depth(child) for child in node.children), default=0)
