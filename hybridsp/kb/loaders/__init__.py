"""From files to facts, starting at `loading`. Opening an index imports none of the readers.

A table is read by `formats`, typed by `tables`, and turned into facts by `layout`. Graphs have
`rdf`, `prolog` and `triples`. `provenance` and `graph_provenance` record where each predicate came
from.
"""
