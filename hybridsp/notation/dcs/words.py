"""The rules of the DCS notation that its reader and its writer share."""

from collections.abc import Iterable

from hybridsp.logic.trees import Builtin, Join, Relation
from hybridsp.notation.lambda_calculus.words import COMPARATORS
from hybridsp.notation.names import Names

BUILTINS = (
    {builtin.value: builtin for builtin in Builtin}
    | {sign: Builtin(name) for sign, name in COMPARATORS.items() if name != "!="}
    | {"ø": Builtin.NULL}
)


def implied_arity(
    name: str, above: Relation | None, below: Iterable[Relation], names: Names
) -> int | None:
    """The arity of a bare name, given its node's edges; None if the name is a constant."""
    relations = list(below)
    joined = [relation.parent for relation in relations if isinstance(relation, Join)]
    used = max([above.child if isinstance(above, Join) else 1, *joined])
    if not names.schema:
        return used if relations or used > 1 else None
    arities = [predicate.arity for predicate in names.predicates(name)]
    return next((arity for arity in arities if arity >= used), used) if arities else None
