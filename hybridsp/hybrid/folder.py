"""A model's folder: a manifest, and each proposer's JSON and safetensors files."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hybridsp.dcs import DcsProposer
from hybridsp.errors import FileError, ModelError
from hybridsp.files import MODEL_MANIFEST, read_bytes, read_text
from hybridsp.hybrid.doubts import Habits
from hybridsp.hybrid.model import Grounding, Model
from hybridsp.kb import KnowledgeBase
from hybridsp.lexicon.glossary import Glosses
from hybridsp.logic.values import Kind
from hybridsp.proposal import Proposer
from hybridsp.resources import BUNDLED_FACTS
from hybridsp.scoring import Weights

FORMAT = 2

Manifest = dict[str, Any]


def check_destination(folder: Path) -> None:
    """Refuse, before any work is spent, a place where a model cannot or must not be written."""
    with _failures(folder):
        if folder.exists() and not _is_empty(folder) and not _own_files(folder):
            raise ModelError(f"{folder} exists and is not a model; it was left as it is")
        if Path.cwd().is_relative_to(folder.resolve()):
            raise ModelError("a model cannot replace the current folder; name one inside it")
        existing = next(parent for parent in folder.resolve().parents if parent.exists())
        tempfile.TemporaryDirectory(dir=existing).cleanup()


def save(model: Model, folder: Path) -> None:
    """Write aside, then rename into place. Other files in an earlier model's folder are kept."""
    check_destination(folder)
    folder = folder.resolve()
    with _failures(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}-") as aside:
            new, old = Path(aside, "new"), Path(aside, "old")
            _write(model, new, folder)
            try:
                if folder.exists():
                    _copy_users_files(folder, new)
                    folder.rename(old)
                new.rename(folder)
            finally:
                if old.exists() and not folder.exists():
                    old.rename(folder)


def load(folder: Path, open_kb: Callable[[list[Path | str]], KnowledgeBase | None]) -> Model:
    """`open_kb` is given the files that the model was trained on, and may open others instead."""
    manifest = _read_manifest(folder)
    try:
        for name, digest in manifest["files"].items():
            if _digest(folder / name) != digest:
                raise ModelError(f"{folder / name} is damaged: it is not the file that was saved")
        try:
            kb = open_kb([_locate(source, folder) for source in manifest["kb"]])
        except FileError as error:
            raise ModelError(f"{error}; if the model's facts have moved, give --kb") from error
        _check_schema(manifest["predicates"], kb, folder)
        grounding = Grounding(kb, manifest["prototypes"], _glosses(manifest))
        return Model(
            grounding,
            [_load_proposer(name, folder, grounding) for name in manifest["proposers"]],
            Weights.from_json(manifest["ranker"]),
            Habits.from_json(manifest["habits"]),
            manifest["notation"],
            Weights.from_json(manifest["calibration"]),
        )
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{folder / MODEL_MANIFEST} is damaged: {error!r}") from error


def _write(model: Model, aside: Path, destination: Path) -> None:
    aside.mkdir()
    for proposer in model.proposers:
        proposer.save(aside)
    kb = model.grounding.kb
    manifest: Manifest = {
        "format": FORMAT,
        "proposers": [proposer.name for proposer in model.proposers],
        "notation": model.notation,
        "kb": [_reference(source, destination) for source in kb.sources] if kb else [],
        "files": {path.name: _digest(path) for path in sorted(aside.iterdir())},
        "predicates": _holdings(kb),
        "prototypes": model.grounding.prototypes,
        "glosses": model.grounding.linker.glossary.glosses,
        "ranker": model.ranker.to_json(),
        "calibration": model.calibration.to_json(),
        "habits": model.habits.to_json(),
    }
    (aside / MODEL_MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def _own_files(folder: Path) -> set[str]:
    """The files that belong to the model in a folder; none if it holds no model."""
    try:
        return {MODEL_MANIFEST, *_read_manifest(folder)["files"]}
    except (ModelError, LookupError, TypeError):
        return set()


def _copy_users_files(folder: Path, new: Path) -> None:
    own = _own_files(folder) | {path.name for path in new.iterdir()}
    shutil.copytree(
        folder,
        new,
        symlinks=True,
        ignore=lambda directory, _: own if Path(directory) == folder else (),
        dirs_exist_ok=True,
    )


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MODEL_MANIFEST
    if not path.is_file():
        problem = (
            f"is not a model: it has no {MODEL_MANIFEST}" if folder.exists() else "does not exist"
        )
        raise ModelError(f"{folder} {problem}")
    try:
        manifest: Manifest = json.loads(read_text(path))
        version = manifest["format"]
    except (FileError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error
    if version != FORMAT:
        raise ModelError(f"{path} has format {version}; this version of hybridsp reads {FORMAT}")
    return manifest


def _glosses(manifest: Manifest) -> Glosses:
    glosses: Glosses = manifest.get("glosses", {})
    if not all(isinstance(gloss, str) for gloss in glosses.values()):
        raise TypeError("a gloss is not a text")
    return glosses


def _reference(source: Path | str, folder: Path) -> dict[str, str]:
    """Relative, in case model and facts move together; absolute, in case the model moves alone."""
    if isinstance(source, str):
        return {"url": source}
    if source == BUNDLED_FACTS:
        return {}
    return {"relative": Path(os.path.relpath(source, folder)).as_posix(), "absolute": str(source)}


def _locate(reference: dict[str, str], folder: Path) -> Path | str:
    if "url" in reference:
        return reference["url"]
    if not reference:
        return BUNDLED_FACTS
    nearby = (folder.resolve() / reference["relative"]).resolve()
    return nearby if nearby.exists() else Path(reference["absolute"])


def _holdings(kb: KnowledgeBase | None) -> dict[str, str]:
    """The kinds of each predicate's values. Texts may become entities as facts grow: both name."""
    names = (Kind.ENTITY, Kind.TEXT)
    return {
        str(predicate): " ".join(
            sorted({"name" if row[-1].kind in names else row[-1].kind.value for row in signature})
        )
        for predicate, signature in sorted(kb.schema.signatures.items() if kb else ())
    }


def _check_schema(expected: dict[str, str], kb: KnowledgeBase | None, folder: Path) -> None:
    found = _holdings(kb)
    faults = [f"it lacks {name}" for name in expected if name not in found] + [
        f"{name} held values of kind {kinds} and now of kind {found[name]}"
        for name, kinds in expected.items()
        if kinds and found.get(name) and set(kinds.split()).isdisjoint(found[name].split())
    ]
    if faults:
        raise ModelError(
            f"the knowledge base does not fit the model in {folder}: "
            f"{'; '.join(faults[:5])}{' and more' if len(faults) > 5 else ''}; train again"
        )


def _load_proposer(name: str, folder: Path, grounding: Grounding) -> Proposer:
    if name == "dcs":
        return DcsProposer.load(folder, *grounding.for_grammar())
    if name == "ccg":
        from hybridsp.ccg import CcgProposer

        return CcgProposer.load(folder, *grounding.for_grammar())
    from hybridsp.neural.proposer import NeuralProposer

    return NeuralProposer.load(folder, grounding.kb)


def _digest(path: Path) -> str:
    try:
        return hashlib.sha256(read_bytes(path)).hexdigest()
    except FileError as error:
        raise ModelError(f"the model is damaged: {error}") from error


def _is_empty(folder: Path) -> bool:
    return folder.is_dir() and not any(folder.iterdir())


@contextmanager
def _failures(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, RuntimeError) as error:  # the latter for a loop of symbolic links
        raise ModelError(f"cannot write a model to {folder}: {error}") from error
