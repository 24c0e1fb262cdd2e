"""One training or test example, as a file holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from hybridsp.kb.names import AnswerItem


@dataclass(frozen=True)
class Example:
    question: str
    answer: tuple[AnswerItem, ...] | None = None
    """Empty when the right answer is that there is none; None when it was not given."""
    form: str | None = None
    """Unread text, so that training from answers never depends on it."""
    type: str | None = None
    mentions: tuple[tuple[int, int], ...] | None = None
    """`[start, end)` character offsets into the question."""
    entities: Mapping[str, str] = field(default_factory=dict)
    """Id to name."""
    place: str = ""
    """The file and line, for messages."""

    def __post_init__(self) -> None:
        if isinstance(self.answer, AnswerItem):  # a lone name must not pass for its letters
            object.__setattr__(self, "answer", (self.answer,))
