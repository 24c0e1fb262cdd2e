"""The multi-task sequence-to-sequence parser of Shao et al. (2019), with constrained decoding."""

from hybridsp.neural.proposer import Assessment, NeuralProposer
from hybridsp.neural.settings import NetworkSettings

__all__ = ["Assessment", "NetworkSettings", "NeuralProposer"]
