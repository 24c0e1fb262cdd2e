"""Ways round what Virtuoso 7 gets wrong.

On some valid queries it gives wrong rows, hangs or crashes. It is sent only the shapes on which
random tests find it sound; for any other, the facts that the form mentions are joined here.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from hybridsp.execution import Executor
from hybridsp.kb import KnowledgeBase
from hybridsp.kb.facts import Facts
from hybridsp.kb.loaders.rdf.vocabulary import XSD
from hybridsp.kb.relation import Relation
from hybridsp.kb.schema import Schema
from hybridsp.logic.canonical import canonical
from hybridsp.logic.operators import TRUE
from hybridsp.logic.terms import Atom, Const, Free, Lam, Op, Term, fresh, lam, subterms
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Entity, Kind, Sort, Value
from hybridsp.notation.queries.plan import (
    Absent,
    Aggregate,
    Alias,
    AnyEntity,
    Choice,
    Condition,
    Fact,
    Step,
    Steps,
    all_steps,
)
from hybridsp.notation.queries.planner import plan
from hybridsp.notation.queries.views import without_views
from hybridsp.remote.http import Row

Fetch = Callable[[Term], Sequence[tuple[Value, ...]]]

_PARTS_OF_A_DOUBLE = 3
_MAX_UNIONS = 4  # on many more, it can work for minutes however few the facts


def can_run(steps: Steps, schema: Schema) -> bool:
    """Whether a plan is joins, comparisons, and subqueries that are grouped by entities."""
    literals = {step.result for step in all_steps(steps) if isinstance(step, Aggregate)}
    for step in all_steps(steps):
        if isinstance(step, Fact):
            literals.update(
                argument
                for row in schema.signatures[step.predicate]
                for argument, sort in zip(step.arguments, row, strict=True)
                if isinstance(argument, Free) and sort.kind is not Kind.ENTITY
            )
    if sum(isinstance(step, Choice) for step in all_steps(steps)) > _MAX_UNIONS:
        return False
    is_anchored = _has_facts(steps) or not any(isinstance(step, Absent) for step in steps)
    return is_anchored and _is_sound(steps, literals)


def _is_sound(steps: Steps, literals: set[Free]) -> bool:
    def is_sound(step: Step) -> bool:
        match step:
            case AnyEntity():
                return False
            case Fact(_, (Free() as subject, target)):
                return subject != target
            case Alias(variable, value):
                is_literal = value in literals
                literals.add(variable)
                return is_literal
            case Condition(formula):
                return bool(formula.free) and all(
                    part.free for part in subterms(formula) if isinstance(part, Op)
                )
            case Absent(inner):
                return _has_facts(inner) and all(map(is_sound, inner))
            case Choice(columns, branches):
                return bool(columns) and all(
                    _has_facts(branch) and all(isinstance(s, Fact) for s in branch)
                    for branch in branches
                )
            case Aggregate(keys=keys, steps=inner):
                return (
                    _is_sound(inner, literals) and literals.isdisjoint(keys) and _has_facts(inner)
                )
        return True

    return all(map(is_sound, steps))


def _has_facts(steps: Steps) -> bool:
    return any(
        isinstance(step, Choice)
        or (isinstance(step, Fact) and any(isinstance(a, Free) for a in step.arguments))
        for step in steps
    )


def run_in_parts(
    form: Term, kb: KnowledgeBase, views: Mapping[Predicate, Term], fetch: Fetch
) -> list[Value]:
    form, facts = canonical(without_views(form, views)), Facts()
    atoms = {_pattern(part) for part in subterms(form) if isinstance(part, Atom)}
    for name, pattern in atoms:
        arguments = [value or fresh() for value in pattern]
        variables = [argument for argument in arguments if isinstance(argument, Free)]
        for row in fetch(lam(*variables, Atom(name, tuple(arguments)))):
            if variables or row[0]:
                found = iter(row)
                facts.add(name, *(given.value if given else next(found) for given in pattern))
    if any(isinstance(step, AnyEntity) for step in all_steps(plan(form, kb.schema, {}).steps)):
        facts.labels = {entity: "" for (entity,) in fetch(Lam(TRUE)) if isinstance(entity, Entity)}
    local = KnowledgeBase(facts)
    for predicate in {Predicate(name, len(pattern)) for name, pattern in atoms} - set(facts.rows):
        kinds = [tuple(Sort.whole(s.kind) for s in row) for row in kb.schema.signatures[predicate]]
        nothing = Relation([np.empty(0, np.int64)] * predicate.arity)
        local = local.with_relation(predicate, nothing, kinds)
    return list(Executor(local).execute(form))


def _pattern(atom: Atom) -> tuple[str, tuple[Const | None, ...]]:
    return atom.predicate, tuple(a if isinstance(a, Const) else None for a in atom.arguments)


def with_digits(query: str, columns: Sequence[str]) -> str:
    """It prints six digits of a double, so ask for the text of each, and of what that leaves."""
    texts = []
    for column in columns:
        left = f"IF(isNumeric({column}), {column}, 0)"
        for number in range(_PARTS_OF_A_DOUBLE):
            texts.append(f"(STR({left}) AS {column}_{number})")
            left = f"({left} - <{XSD}double>(STR({left})))"
    return f"SELECT {' '.join([*columns, *texts])} WHERE {{ {{\n{query}\n}} }}"


def add_digits(row: Row) -> Row:
    """The row that the query would have given, had it been printed in full."""
    width = len(row) // (1 + _PARTS_OF_A_DOUBLE)
    nodes = list(row[:width])
    for place, node in enumerate(nodes):
        if node and node.datatype in (XSD + "double", XSD + "float"):
            parts = row[width + place * _PARTS_OF_A_DOUBLE :][:_PARTS_OF_A_DOUBLE]
            nodes[place] = node._replace(value=repr(sum(float(p.value) for p in parts[::-1] if p)))
    return tuple(nodes)
