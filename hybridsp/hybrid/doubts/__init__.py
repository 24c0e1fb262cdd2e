"""Signs that a form answers some other question than the one asked, however probable it is."""

from hybridsp.hybrid.doubts.habits import Habits
from hybridsp.hybrid.doubts.inspection import Inspection

__all__ = ["Habits", "Inspection"]
