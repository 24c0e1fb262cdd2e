"""The evidence behind a parse, as lines of text."""

from collections.abc import Iterator

from hybridsp.hybrid.model import Parse
from hybridsp.kb import KnowledgeBase
from hybridsp.logic.terms import constants
from hybridsp.logic.trees import Tree
from hybridsp.notation import write_tree


def evidence(parse: Parse, kb: KnowledgeBase | None) -> Iterator[str]:
    """What was linked, how each proposer reached the best answer, and why forms were rejected."""
    question = parse.question
    candidates = parse.readings[0].candidates if parse.readings else ()
    used = set(constants(candidates[0].form)) if candidates else set()
    for mention in question.mentions:
        fate = "passed over" if used.isdisjoint(mention.values) else "used"
        phrase = question.phrase(mention.start, mention.end)
        yield f'"{phrase}" links to {mention.sort.name} ({mention.match} match): {fate}'
    best_of = {name: p for c in reversed(candidates) for name, p in c.sources.items()}
    for name, proposal in sorted(best_of.items()):
        yield f"{name} proposes this answer with log probability {proposal.log_probability:.2f}"
        if (derivation := proposal.derivation) is not None:
            text = write_tree(derivation, kb) if isinstance(derivation, Tree) else str(derivation)
            yield from (f"  {line}" for line in text.splitlines())
    for candidate in parse.rejected:
        yield f"a form from {' and '.join(candidate.sources)} was rejected: {candidate.rejection}"
