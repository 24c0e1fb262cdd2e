"""Whether an unfinished form still respects the kinds of its predicates and constants."""

from collections.abc import Iterator

from hybridsp.actions.prefix import Prefix
from hybridsp.actions.spelling import to_term
from hybridsp.actions.steps import Mark, Need, Operation, Step
from hybridsp.errors import IllTypedError
from hybridsp.logic.sorts import Vocabulary, infer_kinds
from hybridsp.logic.terms import Const, Term, fresh


def is_well_typed(prefix: Prefix, schema: Vocabulary | None) -> bool:
    """Check the form that results from closing each hole in the least committal way."""
    try:
        infer_kinds(to_term([*prefix.steps, *_closing(prefix)]), schema)
    except IllTypedError:
        return False
    return True


def _closing(prefix: Prefix) -> Iterator[Step | Term]:
    for hole in prefix.holes:
        match hole.need:
            case Need.FORMULAS:
                yield Mark.END
            case Need.FORMULA:
                yield from (Operation("and"), Mark.END)
            case Need.RANK:
                yield Const(1)
            case _:
                yield fresh()
