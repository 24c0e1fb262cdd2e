"""The endings of the names of the files that are read."""

DELIMITED_SUFFIXES = {".csv": ",", ".tsv": "\t"}
"""With the delimiter that each implies where the text shows none."""
PLAIN_TEXT = ".txt"
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TURTLE, N_TRIPLES = ".ttl", ".nt"
RDF_SUFFIXES = (TURTLE, N_TRIPLES, ".rdf", ".owl")
PROLOG_SUFFIXES = (".pl", ".prolog")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET_SUFFIXES = (".parquet",)
SQLITE_SUFFIXES = (".sqlite", ".sqlite3", ".db")

VIEWS_SUFFIX = ".views"
SETTINGS_SUFFIX = ".toml"
FOLDER_SETTINGS = "hybridsp.toml"
