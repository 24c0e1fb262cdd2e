"""Training a model and saving it."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from hybridsp.api.knowledge import KnowledgeSource, StrPath, open_kb
from hybridsp.api.options import PARSERS, SUPERVISIONS, require
from hybridsp.api.parsing import Parser
from hybridsp.data import Example, read_examples
from hybridsp.errors import TrainingError
from hybridsp.hybrid import folder
from hybridsp.hybrid.model import Grounding
from hybridsp.lexicon.prototypes import read_prototypes
from hybridsp.notation import NOTATIONS
from hybridsp.progress import log
from hybridsp.training import preparation
from hybridsp.training.pipeline import proposers_of, train_model


def train(
    data: StrPath | Sequence[Example],
    output: StrPath | None = None,
    *,
    supervision: str,
    kb: KnowledgeSource | None = None,
    parser: str = "hybrid",
    notation: str = "lambda",
    lexicon: StrPath | None = None,
    seed: int = 0,
) -> Parser:
    """Learn from the examples' `answers` or `forms`, and save the model to `output` if given.

    Nothing is written until training has finished, and only a model is ever replaced.
    """
    require("supervision", supervision, SUPERVISIONS)
    require("parser", parser, PARSERS)
    require("notation", notation, NOTATIONS)
    if output is not None:
        folder.check_destination(Path(output))
    examples = read_examples(data) if isinstance(data, str | PathLike) else data
    if not examples:
        raise TrainingError("there are no examples")
    facts, has_forms = open_kb(kb), supervision == "forms"
    proposers = proposers_of(parser, has_forms=has_forms, has_facts=facts is not None)
    if lexicon is not None and facts is None:
        raise TrainingError("a lexicon names the predicates of a knowledge base; give --kb too")
    grounding = Grounding(
        facts, read_prototypes(Path(lexicon), facts) if lexicon and facts else None
    )
    if has_forms:
        lessons = preparation.from_forms(examples, grounding, notation)
    else:
        lessons = preparation.from_answers(examples, grounding)
    model = train_model(lessons, grounding, proposers, seed)
    model = replace(model, notation=notation if has_forms else None)
    if output is not None:
        folder.save(model, Path(output))
        log.info("Saved the model to %s", output)
    return Parser(model)
