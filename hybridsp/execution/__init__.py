"""Running forms on a knowledge base."""

from hybridsp.execution.denotation import Answer, Denotation
from hybridsp.execution.executor import Executor

__all__ = ["Answer", "Denotation", "Executor"]
