"""What the columns of related tables are for, and the facts that follow from that."""

from hybridsp.kb.loaders.layout.roles import infer_layouts

__all__ = ["infer_layouts"]
