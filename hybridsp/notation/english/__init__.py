"""The verbaliser. English is written and never read."""
