"""Running a written query in an engine that is part of this process."""

import pyoxigraph as ox

from hybridsp import notation
from hybridsp.kb.loaders.xsd import literal_value
from hybridsp.notation.queries.graph_mapping import plain_triples
from hybridsp.notation.queries.rdf_mapping import graph_mapping


class Oxigraph:
    def __init__(self, kb, path=None):
        """Holds an RDF file as it is or, with none, the plain triples."""
        self._kb, self._store = kb, ox.Store()
        mapping = graph_mapping(kb)
        self._labels = {mapping.entity(entity): kb.label(entity) for entity in kb.entities}
        if path:
            self._store.load(path=path)
        else:
            self._store.extend(ox.Quad(*triple) for triple in plain_triples(kb))

    def answer(self, form):
        found = self._store.query(notation.write(form, "sparql", self._kb))
        if isinstance(found, ox.QueryBoolean):
            return [bool(found)]
        return [self._shown(node) for (node,) in found if node is not None]

    def _shown(self, node):
        if isinstance(node, ox.Literal):
            return literal_value(node.value, node.datatype.value)
        return self._labels[node.value]
