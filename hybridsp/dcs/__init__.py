"""The DCS parser: a chart of trees over lexical triggers, scored by a log-linear model."""

from hybridsp.dcs.proposer import DcsProposer

__all__ = ["DcsProposer"]
