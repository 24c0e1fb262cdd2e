"""What the SPARQL and SQL writers share: a plan of joins, and the names in it."""
