"""The verbaliser's noun phrases: for a constant, a set, an aggregate or a superlative."""

from abc import ABC, abstractmethod
from itertools import chain, count

from hybridsp.logic.operators import CUTOFFS, LARGEST_FIRST, SUPERLATIVES, conjuncts, exists, is_op
from hybridsp.logic.terms import App, Atom, Const, Free, Lam, Op, Term, apply, open_lambda
from hybridsp.logic.trees import Predicate
from hybridsp.logic.values import Kind, Sort, kind_of
from hybridsp.notation.english.clauses import Clause, Phrase, qualified
from hybridsp.notation.english.links import Group, Link, alternatives, link_of, unnegated
from hybridsp.notation.english.words import Speech, Wording, ordinal, plural, with_article
from hybridsp.notation.names import Slot
from hybridsp.notation.syntax import listed

_TEMPORAL = (Kind.DATE, Kind.TIME)
_AGGREGATES = {"sum": "total", "average": "average", "min": "minimum", "max": "maximum"}


class Describer(ABC):
    """Describes the things of one form."""

    def __init__(self, wording: Wording) -> None:
        self.wording = wording
        self.said: dict[Term, Phrase] = {}
        """What stands for each variable: its description, or else its letter."""
        self._temporal: set[Term] = set()
        self._letters = chain("XYZ", (f"X{number}" for number in count(4)))

    @abstractmethod
    def clause(self, variable: Free, whole: Term, is_plural: bool) -> Clause:
        """A formula as a relative clause about one of its variables."""

    @abstractmethod
    def counted(self, variable: Free, link: Link, quantity: str, is_plural: bool) -> Clause:
        """As `clause`, for a link to that many things: "that border at least 3 states"."""

    def phrase(self, term: Term, slot: Slot | None = None) -> Phrase:
        match term:
            case Const(value):
                return Phrase(self.wording.value(value, slot))
            case Lam():
                return self.things(Group.of(term), "the", None)
            case Op("count", (members,)):
                things = self.things(Group.of(members), "the", True).text
                is_noun = things.startswith("the ") and things[4:5].islower()
                return Phrase(f"the number of {things[4 * is_noun :]}")
            case Op(name, (members, measure, Const(int(rank)))) if name in SUPERLATIVES:
                return self._superlative(name, Group.of(members), measure, rank)
            case Op(name, (table,)):
                word = f"{_AGGREGATES[name]} "
                return Phrase(f"the {word}{self._column(table).removeprefix(word)}")
        if term not in self.said:
            self.said[term] = Phrase(next(self._letters))
        return self.said[term]

    def things(
        self,
        group: Group,
        determiner: str,
        is_plural: bool | None,
        tie: Term | None = None,
        noun: str | None = None,
    ) -> Phrase:
        """`tie` is said elsewhere and only hints at the noun. With no number, the natural one."""
        variable = group.variable
        if _are_temporal(self._sorts(group, tie)):
            self._temporal.add(variable)
        classes = self._classes(group)
        rest = [p for p in group.parts if p not in classes and not self._is_evident(p)]
        head = None if noun else self._head(group, determiner, is_plural)
        if head:
            rest.remove(head[0])
            text, is_plural = head[1][:2]
            rest = [part for part in classes if not self._is_implied(part, head[0])] + rest
            if rest and is_plural and alternatives(variable, head[0]):
                text = f"those among {text}"
        else:
            is_plural = is_plural is not False
            noun = (None if classes else noun) or self.noun(group, tie) or "thing"
            text = _determined(determiner, plural(noun) if is_plural else noun)
        clauses = [self.clause(variable, part, is_plural) for part in rest]
        if letter := self.said.get(variable):
            return Phrase(qualified(f"{text}{',' * bool(head)} {letter.text}", clauses), is_plural)
        is_plain = not (head or classes)
        complement = ""
        if is_plain and clauses and all(clause.is_copular for clause in clauses):
            complement = listed((clause.rest for clause in clauses), "and")
        is_bare = not (head or clauses) and all(self._is_implied(part, tie) for part in classes)
        return Phrase(qualified(text, clauses), is_plural, is_bare, complement)

    def noun(self, group: Group, tie: Term | None = None) -> str | None:
        """The classes as one compound, or else what the predicates imply."""
        names = sorted((part.predicate for part in self._classes(group)), key=self.wording.is_sort)
        words = (self.wording.word(Predicate(name, 1)).text for name in names)
        return " ".join(dict.fromkeys(words)) or self.wording.noun(self._sorts(group, tie))

    def is_definite(self, group: Group) -> bool:
        """Whether it is described by what it is of, or which one it is, rather than by a class."""
        return any(self._can_head(group, part) for part in group.parts)

    def is_temporal(self, term: Term) -> bool:
        return kind_of(term.value) in _TEMPORAL if type(term) is Const else term in self._temporal

    def _head(
        self, group: Group, determiner: str, is_plural: bool | None
    ) -> tuple[Term, Phrase] | None:
        """The part that gives a better head than a class does, and that head."""
        part = next((part for part in group.parts if self._can_head(group, part)), None)
        is_quantified = determiner not in ("the", "a", "any")
        if part is None or (is_quantified and not self._role(group.variable, part)):
            return None
        if values := alternatives(group.variable, part):
            conjunction = "and" if determiner == "the" else "or"
            names = [self.phrase(value).text for value in values]
            return part, Phrase(listed(names, conjunction), determiner == "the" and len(names) > 1)
        if isinstance(part, App):
            return part, self.phrase(part.function)
        role = self._role(group.variable, part)
        assert role
        atom, owners = role
        predicate = Predicate(atom.predicate, 2)
        word = self.wording.word(predicate)
        if owners:
            is_general = determiner == "the" and not self.is_definite(owners)
            owner = self.things(owners, *(("the", True) if is_general else ("a", False)), atom)
        else:
            owner = self.phrase(atom.arguments[0], Slot(predicate, 0))
        if is_plural is None:
            is_plural = word.is_many or owner.is_plural
        if determiner in ("a", "any") and not word.is_many:
            determiner = "the"
        noun = _determined(determiner, plural(word.text) if is_plural else word.text)
        return part, Phrase(f"{noun} of {owner.text}", is_plural)

    def _can_head(self, group: Group, part: Term) -> bool:
        variable = group.variable
        if isinstance(part, App):
            return part.argument is variable and variable not in part.function.free
        if alternatives(variable, part):
            return True
        role = self._role(variable, part)
        return role is not None and all(self._is_implied(c, role[0]) for c in self._classes(group))

    def _role(self, variable: Free, part: Term) -> tuple[Atom, Group | None] | None:
        """The atom that makes the variable "the capital of" something, and that thing's group."""
        link = None
        if is_op(part, "exists"):
            link = link_of(variable, part.arguments[0])
        match atom := link.tie if link else part:
            case Atom(name, (owner, owned)) if owned is variable and variable not in owner.free:
                if self.wording.word(Predicate(name, 2)).speech is Speech.NOUN:
                    return atom, link.group if link else None
        return None

    def _is_implied(self, member: Atom, other: Term | None) -> bool:
        """Whether a class goes without saying, given another part about the same variable."""
        (variable,) = member.arguments
        assert isinstance(variable, Free)
        if other is None:
            return False
        sorts = self._sorts(Group(variable, [other]), None)
        return sorts == {Sort(Kind.ENTITY, member.predicate)}

    def _is_evident(self, formula: Term) -> bool:
        """As that Texas is a state."""
        match formula:
            case Atom(name, (Const(value),)):
                return self.wording.sort_of(value) == Sort(Kind.ENTITY, name)
        return False

    def _classes(self, group: Group) -> list[Atom]:
        return [
            part
            for part in group.parts
            if type(part) is Atom
            and part.arguments == (group.variable,)
            and self.wording.word(Predicate(part.predicate, 1)).speech is Speech.NOUN
        ]

    def _sorts(self, group: Group, tie: Term | None) -> frozenset[Sort]:
        """Those that fit each atom of two places that holds of the variable."""
        found = []
        for part in (*group.parts, tie and unnegated(tie)[0]):
            if is_op(part, "exists"):
                part = (link := link_of(group.variable, part.arguments[0])) and link.tie
            if type(part) is Atom and len(part.arguments) == 2 and group.variable in part.arguments:
                position = part.arguments.index(group.variable)
                found.append(self.wording.sorts(Slot(Predicate(part.predicate, 2), position)))
        return frozenset.intersection(*found) if found else frozenset()

    def _column(self, table: Term) -> str:
        """What is summed or averaged: "population of the states"."""
        variables, body = open_lambda(table)
        if not variables:
            return f"of {self.phrase(table).text}"
        *owners, value = variables
        own = [part for part in conjuncts(body) if part.free.isdisjoint(owners)]
        if owners:
            shared = [part for part in conjuncts(body) if part not in own]
            own.append(exists(*owners, Op("and", tuple(shared))))
        return self._measured(Group(value, own))

    def _measured(self, degree: Group) -> str:
        """A degree's description, to follow "total" or "largest"."""
        if len(degree.parts) == 1 and self._role(degree.variable, degree.parts[0]):
            return self.things(degree, "the", False).text.removeprefix("the ")
        if len(degree.parts) == 1 and (values := alternatives(degree.variable, degree.parts[0])):
            return listed((self.phrase(value).text for value in values), "or").removeprefix("the ")
        return f"value among {self.things(degree, 'the', True).text}"

    def _superlative(self, name: str, members: Group, measure: Term, rank: int) -> Phrase:
        variable, is_plural = members.variable, name in CUTOFFS
        degree = Group.of(apply(measure, variable))
        place = f"the {ordinal(rank)}" if rank > 1 and not is_plural else "the"
        tie = degree.parts[0] if len(degree.parts) == 1 else None
        noun = self.noun(members, tie)
        among = ""
        if len(self._classes(members)) < len(members.parts):
            among = self.things(members, "the", True, tie).text
            among = " among " + among.replace(f"the {plural(noun or 'thing')} ", "those ", 1)
        was_named = variable in self.said
        best = self._best(variable, degree, place, name in LARGEST_FIRST, is_plural)
        head = f"{rank} {plural(noun or 'one')}" if is_plural else noun or "one"
        if variable in self.said and not was_named:
            head += f" {self.said[variable].text}"
        return Phrase(f"the {head} {best}{among}", is_plural)

    def _best(self, owner: Free, degree: Group, place: str, is_top: bool, is_plural: bool) -> str:
        """As in "with the largest population", "that borders the most states"."""
        is_temporal = _are_temporal(self._sorts(degree, None))
        words = ("earliest", "latest") if is_temporal else ("smallest", "largest")
        match degree.parts:
            case [Atom(name, arguments)] if arguments == (owner, degree.variable):
                return f"with {place} {words[is_top]} {self.wording.word(Predicate(name, 2)).text}"
            case [part]:
                match alternatives(degree.variable, part):
                    case [Op("count", (counted,))] if link := link_of(owner, counted):
                        quantity = f"{place} {'most' if is_top else 'fewest'}"
                        return str(self.counted(owner, link, quantity, is_plural))
        return f"with {place} {words[is_top]} {self._measured(degree)}"


def _are_temporal(sorts: frozenset[Sort]) -> bool:
    return bool(sorts) and all(sort.kind in _TEMPORAL for sort in sorts)


def _determined(determiner: str, noun: str) -> str:
    return with_article(noun) if determiner == "a" else f"{determiner} {noun}"
