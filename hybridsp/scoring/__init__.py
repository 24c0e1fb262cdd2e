"""The log-linear model that the grammar parsers and the hybrid's ranker share."""

from hybridsp.scoring.choice import Choice
from hybridsp.scoring.weights import Feature, Weights, log_softmax

__all__ = ["Choice", "Feature", "Weights", "log_softmax"]
