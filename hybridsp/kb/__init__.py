"""The knowledge base: facts, their indexes, and the schema inferred from them."""

from hybridsp.kb.knowledge_base import KnowledgeBase

__all__ = ["KnowledgeBase"]
