"""What the SPARQL and SQL writers share: a plan of joins, and where the facts are kept."""
