"""Training a model and saving it."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from hybridsp.api.examples import ExampleSource, open_examples
from hybridsp.api.knowledge import KnowledgeSource, StrPath, open_kb
from hybridsp.api.options import NETWORK_PARTS, NETWORKS, PARSERS, SUPERVISIONS, require
from hybridsp.api.parsing import Parser
from hybridsp.data import read_paraphrases, read_schema
from hybridsp.errors import TrainingError
from hybridsp.hybrid import folder
from hybridsp.hybrid.model import Grounding
from hybridsp.lexicon.glossary import is_english
from hybridsp.lexicon.prototypes import read_prototypes
from hybridsp.neural.settings import PRESETS, NetworkSettings
from hybridsp.notation import NOTATIONS
from hybridsp.progress import log
from hybridsp.remote.server import searching
from hybridsp.training import preparation, side_data
from hybridsp.training.network import NetworkPlan
from hybridsp.training.network.workers import Workers
from hybridsp.training.parallel import on_cluster
from hybridsp.training.pipeline import proposers_of, train_model


def train(
    data: ExampleSource,
    output: StrPath | None = None,
    *,
    supervision: str,
    kb: KnowledgeSource | None = None,
    parser: str = "hybrid",
    notation: str = "lambda",
    lexicon: StrPath | None = None,
    schema: StrPath | None = None,
    auxiliary: ExampleSource | None = None,
    paraphrases: StrPath | Sequence[StrPath] = (),
    network: str | NetworkSettings = "pretrained",
    encoder: StrPath | None = None,
    word_vectors: StrPath | None = None,
    without: Sequence[str] = (),
    effort: float = 1.0,
    scheduler: str | None = None,
    seed: int = 0,
) -> Parser:
    """Learn from the examples' `answers` or `forms`, and save the model to `output` if given.

    Until training has finished only checkpoints are written, and only a model is ever replaced.
    The search runs on all local cores, or on the Dask cluster whose `scheduler` has this address.
    """
    require("supervision", supervision, SUPERVISIONS)
    require("parser", parser, PARSERS)
    require("notation", notation, NOTATIONS)
    settings = _network_settings(network, encoder, word_vectors, without)
    if output is not None:
        folder.check_destination(Path(output))
    if not (examples := open_examples(data)):
        raise TrainingError("there are no examples")
    facts, has_forms = open_kb(kb), supervision == "forms"
    proposers = proposers_of(parser, has_forms=has_forms, has_facts=facts is not None)
    if lexicon is not None and facts is None:
        raise TrainingError("a lexicon names the predicates of a knowledge base; give --kb too")
    if schema is not None and facts is not None:
        raise TrainingError("--schema is for training with no facts; a knowledge base has its own")
    if "neural" not in proposers and (auxiliary or paraphrases):
        raise TrainingError("only the network learns from auxiliary questions and paraphrases")
    grounding = Grounding(
        facts, read_prototypes(Path(lexicon), facts) if lexicon and facts else None
    )
    if has_forms:
        lessons = preparation.from_forms(examples, grounding, notation)
    else:
        lessons = preparation.from_answers(examples, grounding)
    if grounding.triggers and settings.encoder and not is_english([x.question for x in lessons]):
        from hybridsp.training.glossing import glossed  # transformers takes seconds to import

        grounding, lessons = glossed(grounding, lessons)
    files = [paraphrases] if isinstance(paraphrases, str | PathLike) else paraphrases
    plan = NetworkPlan(
        settings,
        side_data.schema_predicates(read_schema(schema), lessons) if schema else (),
        side_data.auxiliary_examples(open_examples(auxiliary or ()), grounding.linker),
        side_data.nearest_pairs(
            [pair for file in files for pair in read_paraphrases(file)], lessons, grounding.linker
        ),
        None if output is None else _checkpoint_folder(Path(output).resolve()),
        effort,
    )
    if "neural" in proposers:
        plan.check()
    with on_cluster(scheduler), searching(facts):
        model = train_model(lessons, grounding, proposers, plan, seed)
    model = replace(model, notation=notation if has_forms else None)
    if output is not None and plan.checkpoints and Workers.present().is_first:
        folder.save(model, Path(output))
        shutil.rmtree(plan.checkpoints, ignore_errors=True)
        log.info("Saved the model to %s", output)
    return Parser(model)


def _checkpoint_folder(output: Path) -> Path:
    return output.with_name(f".{output.name}.hybridsp-checkpoints")


def _network_settings(
    network: str | NetworkSettings,
    encoder: StrPath | None,
    word_vectors: StrPath | None,
    without: Sequence[str],
) -> NetworkSettings:
    if isinstance(network, str):
        require("network", network, NETWORKS)
        network = PRESETS[network]
    for part in without:
        require("without", part, NETWORK_PARTS)
    if encoder is not None:
        if network.encoder is None:
            raise TrainingError("--encoder needs --network pretrained")
        network = replace(network, encoder=str(encoder))
    if word_vectors is not None:
        if network.encoder is not None:
            raise TrainingError("--word-vectors needs --network gru or --network paper")
        network = replace(network, word_vectors=str(word_vectors))
    network = network.without(without)
    if not (network.form_weight or network.type_weight or network.tag_weight):
        raise TrainingError("without the form, the type and the mentions there is nothing to learn")
    return network
