"""SPARQL: its reader, its writer, and which triples hold a knowledge base's facts."""
