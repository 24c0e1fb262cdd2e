"""Whole results from a SPARQL endpoint, which may cut any reply short and not say so."""

import re
from collections.abc import Sequence
from functools import cached_property

from hybridsp.errors import ServerError
from hybridsp.kb.loaders.rdf.xsd import literal_value
from hybridsp.logic.values import Entity, Value, local_name
from hybridsp.remote.address import Address
from hybridsp.remote.errors import too_many_rows
from hybridsp.remote.http import Http, Node, Row

_PAGE_ROWS = 10_000


class Endpoint:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._http = Http(address)
        self._longest_reply = 1
        """A limit on rows is the same for every query, so any shorter reply is whole."""

    @cached_property
    def is_virtuoso(self) -> bool:
        """A proxy may hide its name, but not its way of writing a typed literal."""
        rows = self.sample("SELECT (1 AS ?one) WHERE { }", 1)
        return any(node and node.type == "typed-literal" for row in rows for node in row)

    def holds(self, query: str, prologue: str = "") -> bool:
        return bool(self._http.query(f"{prologue}\n{query}"))

    def sample(self, query: str, limit: int, prologue: str = "", offset: int = 0) -> list[Row]:
        """Some rows of a SELECT query that has no modifiers: up to a limit, but perhaps fewer."""
        rows = self._http.query(
            f"{prologue}\n{query}\nLIMIT {limit}" + f" OFFSET {offset}" * bool(offset)
        )
        self._longest_reply = max(self._longest_reply, len(rows))
        return rows

    def whole(self, query: str, limit: int, prologue: str = "") -> list[Row]:
        """All the distinct rows of a query, if they are within a limit."""
        rows, total = self._start(query, limit, prologue)
        if total > limit:
            raise too_many_rows(limit)
        return self._all(query, total, prologue, rows)

    def first(self, query: str, limit: int) -> tuple[list[Row], bool]:
        """The distinct rows of a query up to a limit, and whether those are all."""
        rows, total = self._start(query, limit, "")
        if total > limit:
            return self._pages(query, limit, "", rows)[:limit], False
        return self._all(query, total, "", rows), True

    def _start(self, query: str, limit: int, prologue: str) -> tuple[list[Row], int]:
        """The first page, and the number of all rows, or else some number over the limit."""
        size = min(limit + 1, _PAGE_ROWS)
        known_to_fit, rows = min(self._longest_reply, size), self.sample(query, size, prologue)
        if len(rows) < known_to_fit or len(rows) > limit:
            return rows, len(rows)
        return rows, self._count(query, prologue)

    def _count(self, query: str, prologue: str) -> int:
        counting = f"SELECT (COUNT(*) AS ?rows_in_all) WHERE {{ {{\n{query}\n}} }}"
        match self.sample(counting, 1, prologue):
            case [(Node(value=digits),)] if digits.isdecimal():
                return int(digits)
        raise ServerError(f"{self.address}: the server gave no count of the rows")

    def _all(self, query: str, total: int, prologue: str, first_page: Sequence[Row]) -> list[Row]:
        """Pages are cheapest unsorted, and mostly come in one order; the count shows if not."""
        if len(first_page) == total:
            return list(first_page)
        rows = self._pages(query, total, prologue, first_page)
        if len(rows) != total:
            # Virtuoso refuses to sort for a far page, but not in a subquery.
            order = " ".join(dict.fromkeys(re.findall(r"\?\w+", query.partition("WHERE")[0])))
            ordered = f"SELECT * WHERE {{ {{\n{query}\n}} }} ORDER BY {order}"
            rows = self._pages(f"SELECT * WHERE {{ {{ {ordered} }} }}", total, prologue)
        if len(rows) != total:
            raise ServerError(
                f"{self.address}: the server counts {total:,} rows but gave {len(rows):,}; "
                "it limits its answers, or its data changed meanwhile"
            )
        return rows

    def _pages(
        self, query: str, total: int, prologue: str, first_page: Sequence[Row] = ()
    ) -> list[Row]:
        rows = list(first_page)
        while len(rows) < total and (page := self.sample(query, _PAGE_ROWS, prologue, len(rows))):
            rows += page
        return list(dict.fromkeys(rows))


def value_of(node: Node) -> Value | None:
    if node.type == "uri":
        return Entity(node.value)
    if node.type == "bnode":  # never the id that loading gave to another
        return Entity(f"_:remote-{local_name(node.value)}")
    return literal_value(node.value, node.datatype)
