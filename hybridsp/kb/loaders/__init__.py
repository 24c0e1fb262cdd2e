"""Readers of the file formats that hold facts. Opening an index imports none of them."""
