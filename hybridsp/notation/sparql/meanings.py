"""What the IRIs and literals of a SPARQL query mean, with or without a knowledge base."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from urllib.parse import urljoin

from hybridsp.errors import IllTypedError
from hybridsp.kb.literals import finite_number, read_number
from hybridsp.kb.loaders.rdf.vocabulary import RDF, RDFS, TYPE, XSD
from hybridsp.kb.loaders.rdf.xsd import literal_value
from hybridsp.logic.operators import one_of
from hybridsp.logic.sorts import infer_kinds
from hybridsp.logic.terms import Const, Term, fresh, substitute
from hybridsp.logic.values import Entity, Sort, Value, kind_of, local_name
from hybridsp.notation.names import EXACT, KnownNames, Reference
from hybridsp.notation.reading import Reading
from hybridsp.notation.syntax import Node

_WELL_KNOWN = {"xsd": XSD, "rdf": RDF, "rdfs": RDFS}
_PART_OF_A_DATE = re.compile(r"(-?[0-9]{1,4})(?:-([0-9]{2})(?:-([0-9]{2}))?)?")


class Meanings:
    """The constants and predicates of one query."""

    def __init__(self, reading: Reading, declarations: Sequence[Node]) -> None:
        self.reading = reading
        self._base = ""
        self._prefixes = dict(_WELL_KNOWN)
        self._first_iris: dict[tuple[str, int], str] = {}
        self._open: dict[Term, list[Value]] = {}
        """Literals of several possible kinds, which are variables until `settle`."""
        for declaration in declarations:
            iri = self.iri(declaration.children[-1])
            if declaration.kind == "base":
                self._base = iri
            else:
                self._prefixes[declaration.children[0].text.removesuffix(":")] = iri

    def iri(self, node: Node) -> str:
        """The IRI in full. A name whose prefix was never declared stays as it is written."""
        if node.kind == "A":
            return TYPE
        if node.kind == "ID":
            is_relative = self._base and ":" not in node.text
            return self._resolved(node) if is_relative else node.text
        prefix, _, name = re.sub(r"\\(.)", r"\1", node.text).partition(":")
        return self._prefixes.get(prefix, f"{prefix}:") + name

    def atom(self, node: Node, *arguments: Term) -> Term:
        iri, names = self.iri(node), self.reading.names
        name = self._local_name(node, len(arguments))
        # A knowledge base qualifies a local name that several predicates share.
        qualified = (f"{part}.{name}" for part in reversed(re.split("[/#:]", iri)[:-1]) if part)
        spellings = [iri, *qualified] if names.schema else []
        name = next((s for s in spellings if names.has(s, len(arguments))), name)
        return self.reading.atom(node._replace(text=name), *arguments)

    def constant(self, node: Node) -> Term:
        match node.kind:
            case "ID" | "NAME":
                return self.reading.constant(self._reference(node), node.place)
            case "TRUE" | "FALSE":
                return Const(node.kind == "TRUE")
            case "NUMBER":
                if (number := finite_number(node.text)) is None:
                    raise node.place.error("this number is too large")
                return Const(number)
        text, *suffix = node.children
        if suffix and suffix[0].kind != "LANGUAGE":
            return self.typed(text, self.iri(suffix[0]))
        # Graphs often hold numbers as plain strings, which load as numbers.
        number = None if suffix else read_number(text.text)
        return self._open_literal([text.text] if number is None else [number, text.text])

    def typed(self, text: Node, datatype: str) -> Term:
        if datatype in (f"{XSD}datetime", f"{XSD}dateTime", f"{XSD}date"):
            if part := _PART_OF_A_DATE.fullmatch(text.text):
                return self._open_literal(_lenient_dates(text, *part.groups()))
            datatype = datatype.replace("datetime", "dateTime")
        if (value := literal_value(text.text, datatype)) is None:
            raise text.place.error(f"{text.text} is not a finite number")
        return Const(value)

    def labelled(self, subject: Term, label: Node) -> Term:
        """That a thing has a label. A knowledge base holds labels as names, not as facts."""
        names, text = self.reading.names, label.children[0].text
        assert isinstance(names, KnownNames)
        bearers = [
            value
            for value in names.values(Reference(text), every=True)
            if isinstance(value, Entity)
            and text in (names.kb.label(value), *names.kb.aliases.get(value, ()))
        ]
        if not bearers:
            raise label.place.error(f"nothing has the label {Reference(text).spell()}")
        return one_of(subject, map(Const, bearers))

    def settle(self, form: Term) -> Term:
        """Give each open literal the first of its values whose kind fits its place."""
        for variable, values in self._open.items():
            with suppress(IllTypedError):  # the reading reports it later, with its place
                kinds = infer_kinds(form, self.reading.names.schema).variables.get(variable, ())
                values = [v for v in values if Sort.whole(kind_of(v)) in kinds] or values
            form = substitute(form, {variable: Const(values[0])})
        return form

    def _resolved(self, relative: Node) -> str:
        try:
            joined = urljoin(self._base, relative.text)
        except ValueError as error:
            raise relative.place.error(f"this IRI and BASE make no valid IRI: {error}") from None
        # urljoin drops an empty fragment, with which many namespaces end.
        return joined.removesuffix("#") + "#" * relative.text.endswith("#")

    def _open_literal(self, values: list[Value]) -> Term:
        if len(values) == 1:
            return Const(values[0])
        self._open[variable := fresh()] = values
        return variable

    def _reference(self, node: Node) -> Reference:
        iri, names = self.iri(node), self.reading.names
        local = Reference(self._local_name(node, 0))
        if not names.schema:
            return local
        exact = Reference(iri, EXACT)
        for by_id in (exact, Reference(local.name, EXACT)):
            if names.values(by_id):
                return by_id
        if "://" not in iri:
            qualified = Reference(local.name, iri.partition(":")[0])
            return qualified if qualified.qualifier and names.values(qualified) else local
        # The rows of a table have no IRIs, so any namespace will do. Another graph's IRI will not.
        found = names.values(local)
        return exact if any(isinstance(v, Entity) and "://" in v.id for v in found) else local

    def _local_name(self, node: Node, arity: int) -> str:
        iri = self.iri(node)
        name = local_name(iri if "://" in iri else iri.rpartition(":")[2])
        if not name:
            raise node.place.error("this IRI has no local name")
        first = self._first_iris.setdefault((name, arity), iri)
        if first != iri and not self.reading.names.schema:
            raise node.place.error(
                f"<{first}> and <{iri}> share a local name; it takes a knowledge base to tell "
                "them apart"
            )
        return name


def _lenient_dates(text: Node, year: str, month: str | None, day: str | None) -> list[Value]:
    """Virtuoso takes a day, a month or a year for its start. A year may be held as a number."""
    values: list[Value] = [] if month else [int(year)]
    with suppress(ValueError):
        values.append(date(int(year), int(month or 1), int(day or 1)))
    if not values:
        raise text.place.error("this is not a valid date from the year 1 on")
    return values
