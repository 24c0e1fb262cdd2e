"""Teaching: corrections become examples in a file that `train` reads."""

import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

from hybridsp import notation as notations
from hybridsp.api.knowledge import StrPath
from hybridsp.api.parsing import Parser
from hybridsp.data import AnswerItem, Example, GoldAnswer, read_answer, read_examples
from hybridsp.data.records import JSON_LIST, Record
from hybridsp.errors import FileError, HybridspError
from hybridsp.execution import Executor
from hybridsp.files import read_text, reading
from hybridsp.logic.terms import Term
from hybridsp.training.audit import audit
from hybridsp.training.lessons import Lesson

_SECONDS_FOR_THE_LOCK = 20


class Teacher:
    """Any number of them, in any number of processes, may share one file."""

    def __init__(self, parser: Parser, path: StrPath) -> None:
        """A file that could not be added to is refused now, before anyone has taught."""
        self._grounding = parser.model.grounding
        self.path = Path(path).resolve()
        if self.path.suffix.lower() != ".jsonl":
            raise FileError(f"{path}: corrections are JSON Lines; name a .jsonl file")
        if not all(os.access(p, os.W_OK) for p in (self.path.parent, *self._existing())):
            raise FileError(f"{path}: its folder is missing, or it cannot be written")
        if self._existing() and (text := read_text(self.path)).strip():
            if JSON_LIST.match(text):
                raise FileError(f"{path}: it holds one JSON list, to which no line can be added")
            read_examples(self.path)

    def teach_form(self, question: str, form: str | Term) -> dict[str, Any]:
        """Save a question with its form, in the lambda notation, and that form's answer."""
        kb = self._grounding.kb
        term = notations.read(form, "lambda", kb) if isinstance(form, str) else form
        answer = {"answer": Executor(kb).execute(term).answer()} if kb else {}
        return self._save(question, {**answer, "form": notations.write(term, "lambda", kb)})

    def teach_answer(self, question: str, answer: str | Sequence[AnswerItem]) -> dict[str, Any]:
        """Save a question with its answer: a list, or a text with bars between the items."""
        kb = self._grounding.kb
        if kb is None:
            raise HybridspError("a model with no facts learns only from forms; pick a reading")
        items = read_answer(answer)
        lesson = Lesson(self._grounding.linker.link(question), GoldAnswer(items))
        for _, finding in audit([(Example(question, items), lesson)], kb):
            raise HybridspError(finding)  # no form could give it, so it would teach nothing
        return self._save(question, {"answer": list(items)})

    def _save(self, question: str, fields: dict[str, Any]) -> dict[str, Any]:
        self._grounding.linker.link(question)  # which refuses what training would
        example = {"question": question.strip(), **fields}
        Record("the example", example).text("question")
        with reading(self.path), FileLock(self._beside("lock"), _SECONDS_FOR_THE_LOCK):
            self._append(json.dumps(example, ensure_ascii=False).encode(errors="replace"))
        return example

    def _append(self, line: bytes) -> None:
        """Through a copy, as a kill or a full disk can cut a plain append off in mid-line."""
        earlier = self.path.read_bytes() if self._existing() else b""
        is_open = bool(earlier) and not earlier.endswith(b"\n")
        aside = self._beside("new")
        aside.unlink(missing_ok=True)
        with aside.open("xb") as file:
            for original in self._existing():
                shutil.copymode(original, aside)
            file.write(earlier + b"\n" * is_open + line + b"\n")
            file.flush()
            os.fsync(file.fileno())
        aside.replace(self.path)

    def _existing(self) -> list[Path]:
        return [self.path] if self.path.exists() else []

    def _beside(self, suffix: str) -> Path:
        return self.path.with_name(f".{self.path.name}.{suffix}")
