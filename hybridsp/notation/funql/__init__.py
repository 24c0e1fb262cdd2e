"""FunQL, the variable-free notation of GeoQuery."""
