"""The hybrid: pools what the proposers suggest, checks and ranks it, and says how sure it is."""

from hybridsp.hybrid.candidates import Candidate, Reading
from hybridsp.hybrid.model import Model
from hybridsp.hybrid.status import Status

__all__ = ["Candidate", "Model", "Reading", "Status"]
