"""Turn a question into a logical form and run it on your own knowledge base.

Each name is imported when it is first used, so that `execute` does not pay for the parsers, nor
`Parser` for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hybridsp.errors import HybridspError

if TYPE_CHECKING:
    from hybridsp.api.assessment import evaluate
    from hybridsp.api.forms import convert, describe, execute
    from hybridsp.api.inspection import inspect
    from hybridsp.api.knowledge import KnowledgeBase
    from hybridsp.api.learning import train
    from hybridsp.api.parsing import Parser
    from hybridsp.api.teaching import Teacher
    from hybridsp.data import Example

__all__ = [
    "Example",
    "HybridspError",
    "KnowledgeBase",
    "Parser",
    "Teacher",
    "convert",
    "describe",
    "evaluate",
    "execute",
    "inspect",
    "train",
]

_MODULES = {
    "Example": "data",
    "KnowledgeBase": "api.knowledge",
    "Parser": "api.parsing",
    "Teacher": "api.teaching",
    "convert": "api.forms",
    "describe": "api.forms",
    "evaluate": "api.assessment",
    "execute": "api.forms",
    "inspect": "api.inspection",
    "train": "api.learning",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
