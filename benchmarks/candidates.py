"""The candidates that the first round of training on GeoQuery executes, beside Oxigraph.

    python benchmarks/candidates.py DATA_FOLDER [--questions 600]

We run them all in order, as training does, sharing their parts. Oxigraph, which shares nothing,
runs a seeded sample from the SPARQL that `convert` writes, and its answers must equal ours.
"""

import random
import statistics
from pathlib import Path

import peers
from timing import Clock, command_line, comparable, print_header, print_row, timed

from hybridsp import KnowledgeBase
from hybridsp.data import read_examples
from hybridsp.dcs import DcsProposer
from hybridsp.execution import Denotation, Executor
from hybridsp.hybrid.model import Grounding
from hybridsp.logic.terms import Term
from hybridsp.notation import write
from hybridsp.training.dcs import TRAINING_BEAM
from hybridsp.training.dcs_search import Search, Study
from hybridsp.training.preparation import from_answers

SAMPLE = 3000
PEER_LIMIT = 1.0  # seconds; a candidate that takes the peer longer counts as this long


class Recorder(Executor):
    def __init__(self, kb: KnowledgeBase) -> None:
        super().__init__(kb)
        self.forms: list[Term] = []

    def execute(self, form: Term) -> Denotation:
        denotation = super().execute(form)
        self.forms.append(form)
        return denotation


def candidates(folder: Path, questions: int) -> list[Term]:
    """The forms that the first search of the training questions executes, in order."""
    kb = KnowledgeBase.load(folder / "geobase.ttl")
    grounding, recorder = Grounding(kb), Recorder(kb)
    lessons = from_answers(read_examples(folder / "train.jsonl")[:questions], grounding)
    proposer = DcsProposer(recorder, grounding.for_grammar()[1])
    for lesson in lessons:
        Search(proposer, TRAINING_BEAM, max_rivals=0)([Study(lesson, {})])
    return recorder.forms


def report(folder: Path, questions: int, clock: Clock) -> None:
    forms, kb = candidates(folder, questions), KnowledgeBase.load(folder / "geobase.ttl")
    peer = peers.Limited(peers.oxigraph(folder / "geobase.ttl"), PEER_LIMIT, clock)
    own, denotations = timed(Executor(kb).execute, forms, clock)
    times = []
    for at in random.Random(0).sample(range(len(forms)), min(SAMPLE, len(forms))):
        seconds, answer = peer.measure(query := write(forms[at], "sparql", kb))
        if answer is not None and comparable(answer) != comparable(denotations[at].answer()):
            raise SystemExit(f"Oxigraph gives another answer to\n{query}")
        times.append(seconds * 1e6)
    print_header("Engine", "Candidates", "µs each", "Time ÷ ours")
    print_row("hybridsp", f"all {len(forms):,}", f"{own:.1f}", "")
    for name, kept in [
        (f"a sample of {len(times):,}", times),
        ("that sample, less its slowest 1%", sorted(times)[: -len(times) // 100]),
    ]:
        mean = statistics.mean(kept)
        print_row("Oxigraph", name, f"{mean:.0f}", f"{mean / own:.0f}")


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--questions", type=int, default=600)
    arguments = parser.parse_args()
    report(arguments.folder / "geoquery", arguments.questions, arguments.clock)


if __name__ == "__main__":
    main()
