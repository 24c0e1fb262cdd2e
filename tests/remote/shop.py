"""More items than are sampled, or than Virtuoso gives at once. The last is unlike all others."""

from hybridsp.remote.server import SAMPLE_ROWS

SIZE = SAMPLE_ROWS + 200
LAST = f"Item {SIZE}"
NAMES = sorted(f"Item {number}" for number in range(1, SIZE + 1))

SCRIPT = f"""
CREATE TABLE maker (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO maker VALUES (1, 'Acme'), (2, 'O''Hare');
CREATE TABLE item (
    id INTEGER PRIMARY KEY, name TEXT, price NUMERIC, slogan TEXT, maker INTEGER REFERENCES maker
);
INSERT INTO item SELECT n, 'Item ' || n, n + 0.125, 'just ' || n || ' left', 1 + n / {SIZE}
FROM generate_series(1, {SIZE}) AS n;
"""

TURTLE = """
@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:m1 a :Maker ; rdfs:label "Acme" .
:m2 a :Maker ; rdfs:label "O'Hare" .
""" + "".join(
    f':i{n} a :Item ; rdfs:label "Item {n}" ; :price {n}.125e0 ; :slogan "just {n} left" ;'
    f" :maker :m{1 + n // SIZE} .\n"
    for n in range(1, SIZE + 1)
)
FEW = TURTLE[: TURTLE.index(":i9 ")]
"""The first eight items."""
