"""The verbaliser: any form in plain English, from the words of its schema.

A set is a noun phrase and a formula is a clause. A variable that ties two things together is
replaced by its description; one that English cannot do without is given a letter.
"""

from weakref import WeakKeyDictionary, proxy

from hybridsp.logic.operators import MIRRORED, SUPERLATIVES, VALUED, is_op
from hybridsp.logic.terms import App, Atom, Const, Free, Lam, Op, Term
from hybridsp.logic.trees import Predicate
from hybridsp.notation.english.clauses import (
    PROVISO,
    Clause,
    Phrase,
    about_object,
    about_subject,
    any_of,
    be,
    copular,
    statement,
)
from hybridsp.notation.english.links import (
    Group,
    Link,
    link_of,
    negated,
    occurrences,
    sides,
    unnegated,
)
from hybridsp.notation.english.nouns import Describer
from hybridsp.notation.english.words import Speech, Wording, conjugated, plural, with_article
from hybridsp.notation.names import Names, Slot
from hybridsp.notation.syntax import listed

_COMPARISONS = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least", "=": ""}
_TEMPORAL = {"<": "before", "<=": "no later than", ">": "after", ">=": "no earlier than", "=": ""}
_WORDINGS: WeakKeyDictionary[Names, Wording] = WeakKeyDictionary()


def write(form: Term, names: Names) -> str:
    # A strong reference would keep the key alive.
    wording = _WORDINGS.get(names) or _WORDINGS.setdefault(names, Wording(proxy(names)))
    writer = _Writer(wording)
    if isinstance(form, Lam | Const) or is_op(form, *VALUED, *SUPERLATIVES):
        return writer.phrase(form).text
    return f"whether {writer.sentence(form)}"


class _Writer(Describer):
    """Adds the clauses and sentences to the noun phrases."""

    def sentence(self, whole: Term) -> str:
        formula, is_negated = unnegated(whole)
        match formula:
            case Atom(name, arguments):
                return self._fact(Predicate(name, len(arguments)), arguments, is_negated)
            case Op(comparison, (left, right)) if comparison in MIRRORED:
                complement = self._compared(comparison, left, right)
                return f"{self.phrase(left).text} {be(False, is_negated)} {complement}"
            case App(members, member):
                among = "among " * isinstance(members, Lam) + self.phrase(members).text
                return f"{self.phrase(member).text} {be(False, is_negated)} {among}"
            case Op("exists", (members,)):
                return self._existence(Group.of(members), is_negated)
            case _ if is_negated:
                return f"it is not so that {self.sentence(formula)}"
            case Op("most", (some, others)):
                return f"most of {self.phrase(some).text} are among {self.phrase(others).text}"
            case Op(name, ()):
                return f"something {'trivial' if name == 'and' else 'impossible'} holds"
            case Op("or", parts):
                return "either " + " or ".join(map(self.sentence, parts))
        return " and ".join(map(self.sentence, formula.children))

    def clause(self, variable: Free, whole: Term, is_plural: bool) -> Clause:
        if variable not in whole.free:
            return Clause(PROVISO, self.sentence(whole))
        found = self._clause(variable, whole, is_plural)
        return found or Clause("for which", self.sentence(whole))

    def counted(self, variable: Free, link: Link, quantity: str, is_plural: bool) -> Clause:
        tie, is_negated = unnegated(link.tie)
        is_one = quantity in ("no", "every") or quantity.endswith(" 1")
        if isinstance(tie, Atom) and not is_negated and quantity != "every":
            word = self.wording.word(Predicate(tie.predicate, 2))
            is_owner = tie.arguments[0] is variable
            # An album has the tracks whose album it is.
            is_namesake = word.text == self.noun(Group(variable, ()), tie)
            if word.speech is Speech.NOUN and (is_owner or is_namesake):
                noun = word.text if is_owner else None
                return Clause("with", self.things(link.group, quantity, not is_one, tie, noun).text)
        things = self.things(link.group, quantity, not is_one, tie)
        self.said[link.group.variable] = things._replace(is_bare=False, complement="")
        return self.clause(variable, link.tie, is_plural)

    def _clause(self, variable: Free, whole: Term, is_plural: bool) -> Clause | None:
        """None where the variable must be named."""
        formula, is_negated = unnegated(whole)
        match formula:
            case Op("or", branches) if branches and not is_negated:
                return any_of([self.clause(variable, branch, is_plural) for branch in branches])
            case Op("and", parts) if parts and not is_negated:
                clauses = (str(self.clause(variable, part, is_plural)) for part in parts)
                return Clause("", f"({' and '.join(clauses)})")
            case _ if occurrences(variable, formula) != 1:
                return None
            case Atom(name, (argument,)) if argument is variable:
                return self._class(name, is_plural, is_negated)
            case App(members, member) if member is variable:
                return copular(self.phrase(members).text, is_plural, is_negated)
            case Op("exists", (members,)) if link := link_of(variable, members):
                return self._linked(variable, link, is_plural, is_negated)
            case Op("most", (some, others)) if (link := link_of(variable, others)) and not (
                is_negated or link.group.parts
            ):
                self.said[link.group.variable] = Phrase(f"most of {self.phrase(some).text}", True)
                return self.clause(variable, link.tie, is_plural)
            case Atom(name, (subject, _)) if variable in formula.children:
                position = int(subject is variable)
                other = formula.children[position]
                return self._related(name, other, position, is_plural, is_negated)
            case Op(comparison, (left, right)) if sides(formula):
                if variable in right.free:
                    comparison, left, right = MIRRORED[comparison], right, left
                return self._comparison(variable, comparison, left, right, is_plural, is_negated)
        return None

    def _class(self, name: str, is_plural: bool, is_negated: bool) -> Clause:
        word = self.wording.word(Predicate(name, 1))
        if word.speech is not Speech.NOUN:
            return Clause(f"that {conjugated(word, is_plural, is_negated)}", "")
        noun = plural(word.text) if is_plural else with_article(word.text)
        return copular(noun, is_plural, is_negated)

    def _related(
        self, name: str, other: Term, position: int, is_plural: bool, is_negated: bool
    ) -> Clause:
        predicate = Predicate(name, 2)
        word = self.wording.word(predicate)
        if position and word.speech is not Speech.NOUN and other in (Const(True), Const(False)):
            is_negated = is_negated != (other == Const(False))
            return Clause(f"that {conjugated(word, is_plural, is_negated)}", "")
        phrase = self.phrase(other, Slot(predicate, position))
        return (about_subject if position else about_object)(word, phrase, is_plural, is_negated)

    def _linked(self, variable: Free, link: Link, is_plural: bool, is_negated: bool) -> Clause:
        if is_negated and unnegated(link.tie)[1]:
            return self.counted(variable, Link(negated(link.tie), link.group), "every", is_plural)
        if is_negated and not self.is_definite(link.group) and isinstance(link.tie, Atom):
            return self.counted(variable, link, "no", is_plural)
        determiner = "any" if is_negated else "a"
        self.said[link.group.variable] = self.things(link.group, determiner, False, link.tie)
        return self.clause(variable, negated(link.tie) if is_negated else link.tie, is_plural)

    def _comparison(
        self, variable: Free, name: str, own: Term, other: Term, is_plural: bool, is_negated: bool
    ) -> Clause | None:
        if own is variable:
            complement = self._compared(name, own, other)
            if name == "=" and is_negated:
                return copular(f"other than {complement}", is_plural)
            return copular(complement, is_plural, is_negated)
        match own, other:
            case Op("count", (members,)), Const(number) if not is_negated and (
                link := link_of(variable, members)
            ):
                quantity = f"{_COMPARISONS[name] or 'exactly'} {self.wording.value(number)}"
                return self.counted(variable, link, quantity, is_plural)
        return None

    def _compared(self, comparison: str, left: Term, right: Term) -> str:
        words = _TEMPORAL if self.is_temporal(left) or self.is_temporal(right) else _COMPARISONS
        return f"{words[comparison]} {self.phrase(right).text}".lstrip()

    def _fact(self, predicate: Predicate, arguments: tuple[Term, ...], is_negated: bool) -> str:
        word = self.wording.word(predicate)
        phrases = [self.phrase(a, Slot(predicate, place)) for place, a in enumerate(arguments)]
        if len(phrases) == 1:
            clause = self._class(predicate.name, phrases[0].is_plural, is_negated)
            return phrases[0].text + str(clause).removeprefix("that")
        if len(phrases) == 2:
            return statement(word, phrases[0], phrases[1], is_negated)
        verb = "does not hold" if is_negated else "holds"
        return f"{word.text} {verb} of {listed((phrase.text for phrase in phrases), 'and')}"

    def _existence(self, group: Group, is_negated: bool) -> str:
        """Of something definite, its description is the subject: "the area of Utah is …"."""
        for part in reversed(group.parts) if not is_negated else ():
            subject = group.without(part)
            if self.is_definite(subject) and occurrences(group.variable, part) == 1:
                self.said[group.variable] = self.things(subject, "a", False)
                return self.sentence(part)
        return f"there is {self.things(group, 'no' if is_negated else 'a', False).text}"
