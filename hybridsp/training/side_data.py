"""What the network learns from beside the examples: a schema, auxiliary questions, paraphrases."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from hybridsp.data import Example
from hybridsp.errors import FileError, QuestionError
from hybridsp.lexicon import Linker
from hybridsp.logic.terms import atoms
from hybridsp.logic.trees import Predicate
from hybridsp.neural.examples import NetworkExample
from hybridsp.neural.objectives import Pair
from hybridsp.progress import log
from hybridsp.training.lessons import Lesson
from hybridsp.training.paraphrases import select

# The paper selects 220,000 pairs for 51,164 questions.
_PAIRS_PER_QUESTION = 4


def schema_predicates(names: Iterable[str], lessons: Iterable[Lesson]) -> list[Predicate]:
    """A schema gives only names. One that no form uses has the places that its like have."""
    forms = (lesson.form for lesson in lessons if lesson.form)
    used = sorted({Predicate.of(atom) for form in forms for atom in atoms(form)})
    arities: dict[int, Counter[int]] = defaultdict(lambda: Counter({2: 0}))
    for name, arity in used:
        arities[name.count(".")][arity] += 1
    known = {predicate.name for predicate in used}
    unused = (name for name in names if name not in known)
    return [Predicate(name, arities[name.count(".")].most_common(1)[0][0]) for name in unused]


def auxiliary_examples(examples: Sequence[Example], linker: Linker) -> list[NetworkExample]:
    """Questions with a type or mentions. Any form of theirs is not read."""
    linked = []
    for example in examples:
        if example.type is None and example.mentions is None:
            raise FileError(
                f'{example.place or example.question}: there is no "type" or "mentions"'
            )
        with suppress(QuestionError):
            question = linker.link(example.question)
            linked.append(
                NetworkExample(question, (), type=example.type, mentions=example.mentions)
            )
    _report_skipped(len(examples) - len(linked), "auxiliary questions")
    return linked


def nearest_pairs(
    pairs: Sequence[tuple[str, str]], lessons: Sequence[Lesson], linker: Linker
) -> list[Pair]:
    """The paraphrases that BM25 finds nearest to the questions."""
    if not pairs:
        return []
    questions = [lesson.question.text for lesson in lessons]
    chosen, linked = select(questions, pairs, _PAIRS_PER_QUESTION * len(questions)), []
    for first, second in chosen:
        with suppress(QuestionError):
            linked.append((linker.link(first), linker.link(second)))
    _report_skipped(len(chosen) - len(linked), "paraphrase pairs")
    log.info("Chose %d of %d paraphrase pairs", len(linked), len(pairs))
    return linked


def _report_skipped(count: int, what: str) -> None:
    if count:
        log.warning("%d %s are left out: they have too many words, or none", count, what)
