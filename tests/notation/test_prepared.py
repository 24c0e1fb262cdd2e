"""A form that is reused for a text of the same shape is the one that reading it would give."""

from itertools import product
from random import Random

import pytest

from hybridsp.errors import FormError
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.logic.values import Entity
from hybridsp.notation import read
from hybridsp.notation.funql import reader as funql
from hybridsp.notation.holes import HOLES
from hybridsp.notation.lambda_calculus import reader as lambda_calculus
from hybridsp.notation.names import KnownNames, names_of
from hybridsp.notation.prepared import PreparedReader
from hybridsp.notation.prolog import reader as prolog

PLAIN_READERS = {"lambda": lambda_calculus.read, "prolog": prolog.read, "funql": funql.read}
NAMES = ["texas", "alaska", '"New Mexico"', "colorado", "washington", "austin", "pasadena", "TX"]
NAMES += ["state:colorado", "river:colorado", "<https://example.org/state/texas>", 'text:"CA"']
NAMES += ["x", "state", "true", "atlantis", "7", "1959-01-03"]
NUMBERS = [
    "1",
    "1.0",
    "2",
    "3",
    "0",
    "-4",
    "2.5",
    "150",
    "1e999",
    "1959-01-03",
    "1959-13-03",
    "09:30",
]
TYPED = ["stateid(texas)", "stateid('new mexico')", "stateid(colorado)", "riverid(colorado)"]
TYPED += ["cityid(pasadena,_)", "cityid(pasadena,tx)", "cityid(austin,_)", "cityid(houston,ca)"]
TYPED += ["cityid(pasadena)", "stateid(atlantis)", "texas", "alaska", "stateid(all)", "2", "5"]
SHAPES = [
    ("lambda", "λx.border(x, {}) ∧ border(x, {})", NAMES),
    ("lambda", "λx.(x = {} ∨ x = {}) ∧ ¬border(x, texas)", NAMES),
    ("lambda", "population({}) > size({})", NAMES),
    ("lambda", "λtexas.border(texas, {}) ∨ loc({}, texas)", NAMES),
    ("lambda", "λx.{} < size(x) ∧ size(x) < {}", NUMBERS),
    ("lambda", "top(λx.size(x) > {}, size, {})", NUMBERS),
    ("lambda", "λx.x ∈ argmax(λy.size(y, {}), size) ∨ x ∈ argmax(city, size, {})", NUMBERS),
    ("prolog", "answer(A,(loc(A,B),const(B,{}),\\+ (loc(A,C),const(C,{}))))", TYPED),
    ("prolog", "answer(A,(size(A,B),B > {},B =< {}))", NUMBERS),
    ("funql", "answer(union(size({}), size({})))", TYPED),
]


def outcome(reader, *arguments):
    try:
        return reader(*arguments)
    except FormError as error:
        return str(error)


@pytest.mark.parametrize(("notation", "shape", "fillers"), SHAPES)
def test_reuse_changes_no_form_and_no_error(notation, shape, fillers, kb):
    plain = PLAIN_READERS[notation]
    texts = [shape.format(*pair) for pair in product(fillers, repeat=2)]
    expected = {text: outcome(plain, text, names_of(kb)) for text in texts}
    for seed in range(2):
        prepared = PreparedReader(plain, HOLES[notation], KnownNames(kb))
        for text in Random(seed).sample(texts, len(texts)):
            assert outcome(prepared.read, text) == expected[text], text


@pytest.mark.parametrize(
    ("notation", "shape"),
    [
        ("lambda", "λx∃y.border(y, {}) ∧ loc(x, y) ∧ population(x) > {}"),
        ("prolog", "answer(A,(loc(A,B),const(B,stateid({})),size(A,C),C > {}))"),
        ("funql", "answer(intersection(size(stateid({})), more_2({})))"),
    ],
)
def test_a_shape_is_read_once(notation, shape, kb):
    plain, texts = PLAIN_READERS[notation], []

    def counting(text, names):
        texts.append(text)
        return plain(text, names)

    prepared = PreparedReader(counting, HOLES[notation], KnownNames(kb))
    forms = {prepared.read(shape.format(*pair)) for pair in [("alaska", 5), ("california", 900)]}
    assert (len(texts), len(forms)) == (1, 2)


def test_a_name_that_is_also_a_variable_or_a_keyword_is_not_replaced():
    facts = Facts()
    for name in ("X", "Y", "Not", "Film", "Other"):
        facts.add("sequel", Entity(name), Entity(name))
    kb = KnowledgeBase(facts)
    for text in ("λx.sequel(x, {})", "λfilm.sequel(film, {})", "{{film : sequel(film, {})}}"):
        for name in ("other", "y", "x", "film", "not", "Film"):
            expected = outcome(lambda_calculus.read, text.format(name), KnownNames(kb))
            assert outcome(read, text.format(name), "lambda", kb) == expected
