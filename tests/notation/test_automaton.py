"""The automaton builds the trees that lark's own parser builds, and refuses what it refuses."""

from random import Random

import pytest
from lark import Lark, Token, UnexpectedInput

from hybridsp.notation.automaton import Automaton
from hybridsp.notation.syntax import Node, Place
from hybridsp.notation.tokens import unquote
from hybridsp.resources import GRAMMARS
from tests.notation.test_errors import SEEDS

TEXTS = SEEDS | {
    "mspars": "( lambda ?x exist ?y ( and ( a.b count ?y ) ( c ?y ?x ) ( or ( d lambda ) ) ) )",
    "sparql": "PREFIX p: <x> select DISTINCT ?x { ?x a [ ] ; ^ p:b / p:c 'd' @en . # e\n "
    "FILTER ( ! ( ?x > -1 ) && lang ( ?x ) IN ( ) ) } ORDER BY desc ( ?x ) LIMIT 1",
}


def past_brackets(node):
    """Lark starts `(x) ∧ y` at x, though it starts `(p(x)) ∧ y` at the bracket."""
    source, offset = node.place
    offset = len(source) - len(source[offset:].lstrip("( \n")) if node.children else offset
    return node._replace(place=offset, children=(*map(past_brackets, node.children),))


def by_lark(parser, text):
    def node(part):
        if isinstance(part, Token):
            spelled = unquote(part) if part.type in ("QUOTED", "ID") else part
            return Node(part.type, Place(text, part.start_pos), spelled)
        return Node(part.data, Place(text, part.meta.start_pos), "", (*map(node, part.children),))

    try:
        return past_brackets(node(parser.parse(text)))
    except UnexpectedInput:
        return None


@pytest.mark.parametrize("notation", TEXTS)
def test_it_agrees_with_lark_on_garbled_texts(notation):
    parser = Lark.open(str(GRAMMARS / f"{notation}.lark"), parser="lalr", propagate_positions=True)
    automaton, random, original = Automaton(parser), Random(0), TEXTS[notation].split(" ")
    trees = []
    for _ in range(200):
        tokens, at = list(original), random.randrange(len(original))
        tokens[at] = random.choice([random.choice(original), tokens[at], ""])
        text = "".join(token + random.choice(" " * 30 + "\n") for token in tokens)
        trees.append(automaton.parse(text))
        assert (trees[-1] and past_brackets(trees[-1])) == by_lark(parser, text), text
    assert 0 < trees.count(None) < len(trees)
