"""Training the network on forms, auxiliary questions and paraphrases."""

from hybridsp.neural.examples import NetworkExample
from hybridsp.training.network.building import NetworkPlan, train_network

__all__ = ["NetworkExample", "NetworkPlan", "train_network"]
