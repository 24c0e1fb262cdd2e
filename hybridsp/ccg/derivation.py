"""The derivation tree of a chart item, and the meaning that it composes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from hybridsp.ccg.categories import Category, Slash, backward, forward
from hybridsp.ccg.chart import Item, Leaf
from hybridsp.ccg.rules import Rule, combined_meaning, raised_meaning
from hybridsp.ccg.steps import Operand
from hybridsp.kb import KnowledgeBase
from hybridsp.logic.reduction import beta_normal
from hybridsp.logic.terms import App, Lam, Term, Var
from hybridsp.notation import write_expression

_IDENTITY = Lam(Var(0))


@dataclass(frozen=True)
class Derivation:
    words: str
    category: Category
    meaning: Term
    rule: Rule | None = None
    """None for a lexical entry."""
    children: tuple["Derivation", ...] = ()
    kb: KnowledgeBase | None = field(default=None, repr=False, compare=False)
    """Lets the root print short names for the constants."""

    def __str__(self) -> str:
        return "\n".join(self._lines("", "", self.kb))

    def _lines(self, first: str, rest: str, kb: KnowledgeBase | None) -> Iterator[str]:
        meaning = write_expression(beta_normal(self.meaning), kb)
        rule = f"  ({self.rule})" if self.rule else ""
        yield f"{first}{self.words} := {self.category} : {meaning}{rule}"
        for place, child in enumerate(self.children, 1):
            branch, below = ("└ ", "  ") if place == len(self.children) else ("├ ", "│ ")
            yield from child._lines(rest + branch, rest + below, kb)


def meaning_of(item: Item) -> Term:
    """Not yet reduced."""
    if isinstance(item.source, Leaf):
        return item.source.sense.meaning
    step, functor, argument = item.source
    return combined_meaning(
        step.rule,
        _changed(step.functor, meaning_of(functor)),
        _changed(step.argument, meaning_of(argument)),
        step.argument.shape.category,
    )


def derive(item: Item, words: Sequence[str], kb: KnowledgeBase) -> Derivation:
    """The derivation of all the words, with those that the item leaves out as identities."""
    whole = _derive(item, words, 0)
    if rest := words[_span(item)[1] :]:
        empty = _empty(rest, backward(whole.category, whole.category))
        whole = _joined(whole, empty, whole.category, whole.meaning, Rule.BACKWARD_APPLICATION)
    return replace(whole, kb=kb)


def _derive(item: Item, words: Sequence[str], position: int) -> Derivation:
    """The derivation of the words from `position` to the item's end."""
    start, end = _span(item)
    category, meaning = item.shape.category, meaning_of(item)
    if position < start:
        empty = _empty(words[position:start], forward(category, category))
        return _joined(
            empty, _derive(item, words, start), category, meaning, Rule.FORWARD_APPLICATION
        )
    if isinstance(item.source, Leaf):
        return Derivation(" ".join(words[start:end]), category, meaning)
    step, functor, argument = item.source
    sides = [(functor, step.functor), (argument, step.argument)]
    children = []
    for child, operand in sides if step.side is Slash.FORWARD else sides[::-1]:
        derived, position = _derive(child, words, position), _span(child)[1]
        if operand.rule:
            changed = operand.shape.category, _changed(operand, derived.meaning)
            derived = Derivation(derived.words, *changed, operand.rule, (derived,))
        children.append(derived)
    return _joined(children[0], children[1], category, meaning, step.rule)


def _changed(operand: Operand, meaning: Term) -> Term:
    if operand.shift:
        return App(operand.shift.meaning, meaning)
    return raised_meaning(meaning) if operand.rule else meaning


def _span(item: Item) -> tuple[int, int]:
    leaves = item.leaves()
    return leaves[0].start, leaves[-1].end


def _empty(words: Sequence[str], category: Category) -> Derivation:
    return Derivation(" ".join(words), category, _IDENTITY, Rule.IDENTITY)


def _joined(
    left: Derivation, right: Derivation, category: Category, meaning: Term, rule: Rule
) -> Derivation:
    return Derivation(f"{left.words} {right.words}", category, meaning, rule, (left, right))
