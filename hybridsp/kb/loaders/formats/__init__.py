"""Readers of the file formats that hold tables. Each gives columns of cells as they stand."""
