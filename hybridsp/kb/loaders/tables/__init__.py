"""Tables of any format, and the reading of their cells as values."""
