"""SQL: its writer, and which tables hold a knowledge base's facts."""
