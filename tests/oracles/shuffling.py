"""Rewrites a term at random in ways that its canonical form must not see."""

from random import Random

from hybridsp.logic.operators import MIRRORED, OPERATORS, exists, op
from hybridsp.logic.terms import Lam, Op, Term, apply, fresh, lam, map_children


def shuffled(term: Term, random: Random) -> Term:
    """Reorder conjuncts, disjuncts, runs of quantifiers, and the sides of comparisons."""
    variables = []
    while isinstance(term, Op) and term.operator == "exists" and isinstance(term.children[0], Lam):
        variables.append(fresh())
        term = apply(term.children[0], variables[-1])
    random.shuffle(variables)
    return exists(*variables, _shuffled_node(term, random))


def _shuffled_node(term: Term, random: Random) -> Term:
    if isinstance(term, Lam):
        variable = fresh()
        return lam(variable, shuffled(apply(term, variable), random))
    match term := map_children(term, lambda child: shuffled(child, random)):
        case Op(name, parts) if OPERATORS[name].variadic:
            return op(name, *random.sample(parts, len(parts)))
        case Op(name, (left, right)) if name in MIRRORED and random.random() < 0.5:
            return op(MIRRORED[name], right, left)
    return term
