"""Examples as the API takes them: a file, or those already read."""

from collections.abc import Sequence
from os import PathLike

from hybridsp.api.knowledge import StrPath
from hybridsp.data import Example, read_examples

ExampleSource = StrPath | Sequence[Example]


def open_examples(source: ExampleSource) -> Sequence[Example]:
    return read_examples(source) if isinstance(source, str | PathLike) else source
