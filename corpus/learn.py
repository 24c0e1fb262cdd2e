"""Learns the weights that come with the package, from the knowledge bases in this folder.

They are written to grammars/english_weights.json. With --check, each knowledge base is then scored
under weights fitted to the candidates of the others alone.
"""

import gc
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import inf
from pathlib import Path

import click

from hybridsp import KnowledgeBase
from hybridsp.data import read_examples
from hybridsp.dcs import DcsProposer
from hybridsp.dcs.chart import Beam
from hybridsp.dcs.features import is_general
from hybridsp.dcs.prior import PRIOR
from hybridsp.hybrid import Model, Status, ranking
from hybridsp.hybrid.model import Grounding
from hybridsp.lexicon import Source
from hybridsp.resources import ENGLISH_WEIGHTS
from hybridsp.scoring import Choice, Feature, Weights
from hybridsp.scoring.learner import fit
from hybridsp.training import preparation
from hybridsp.training.dcs_search import Search, Study

ROUNDS = 3
L2 = 0.7
BEAM = Beam(width=40, margin=12.0)
MAX_RIVALS = 40


@dataclass
class Domain:
    name: str
    grounding: Grounding
    studies: list[Study]
    choices: list[Choice] = field(default_factory=list)
    """Of every search so far: rivals that fell from the beam must stay down."""

    @classmethod
    def load(cls, examples: Path) -> "Domain":
        grounding = Grounding(KnowledgeBase.load(examples.with_suffix("")))
        lessons = preparation.from_forms(read_examples(examples), grounding, "lambda")
        return cls(examples.stem, grounding, [Study(lesson, {}) for lesson in lessons])

    def proposer(self, weights: Weights) -> DcsProposer:
        return DcsProposer(*self.grounding.for_grammar(), weights)

    def search(self, weights: Weights) -> None:
        results = Search(self.proposer(weights), BEAM, MAX_RIVALS)(self.studies)
        self.studies = [study for study, _ in results]
        self.choices += [choice.restricted(is_general) for _, choice in results]


def load_domains() -> list[Domain]:
    return [Domain.load(path) for path in sorted(Path(__file__).parent.glob("*.jsonl"))]


def learn(domains: Sequence[Domain]) -> Weights:
    weights = PRIOR
    for number in range(1, ROUNDS + 1):
        for domain in domains:
            domain.search(weights)
        weights = fitted(domains, number, weights)
        solved = [study.is_solved for domain in domains for study in domain.studies]
        click.echo(f"round {number}: a right tree for {sum(solved)} of {len(solved)}", err=True)
    return weights


def fitted(domains: Sequence[Domain], rounds: int, start: Weights) -> Weights:
    choices = chain.from_iterable(domain.choices for domain in domains)
    return fit(choices, PRIOR, L2 * rounds, start, firmness)


def firmness(feature: Feature) -> float:
    """A guess at an unknown word is seldom right here, but later training must still try them."""
    return inf if feature[0] == "Source" and Source.OPEN in feature else 1.0


def score(domain: Domain, weights: Weights) -> list[tuple[bool, bool]]:
    """For each question, whether its answer is right and whether it is `answered`."""
    model, marks = Model(domain.grounding, [domain.proposer(weights)], ranking.prior(["dcs"])), []
    for lesson in (study.lesson for study in domain.studies):
        parse = model.parse(lesson.question.text)
        status = parse.verdict.status
        given = parse.readings[:1] if status is not Status.UNKNOWN_ENTITY else ()
        is_right = any(lesson.reward(r.best.form, r.best.denotation) for r in given)
        marks.append((is_right, status is Status.ANSWERED))
    return marks


def row(name: str, marks: Sequence[tuple[bool, bool]]) -> str:
    outcomes = ([(True, True), (True, False)], [(True, True)], [(False, True)])
    shares = (sum(map(marks.count, kinds)) / len(marks) for kinds in outcomes)
    return f"| {name} | {len(marks)} | " + " | ".join(f"{share:.1%}" for share in shares) + " |"


@click.command(help=__doc__)
@click.option("--check", is_flag=True, help="Leave out one knowledge base at a time.")
def main(check: bool) -> None:
    gc.set_threshold(200_000)  # search makes millions of small objects
    domains = load_domains()
    learn(domains).save(ENGLISH_WEIGHTS)
    if not check:
        return
    click.echo("| Left out | Questions | Right | Answered, right | Answered, wrong |")
    click.echo("|---" * 5 + "|")
    marks = []
    for domain in domains:
        others = [other for other in domains if other is not domain]
        own = score(domain, fitted(others, ROUNDS, PRIOR))
        click.echo(row(domain.name, own))
        marks += own
    click.echo(row("All", marks))


if __name__ == "__main__":
    main()
