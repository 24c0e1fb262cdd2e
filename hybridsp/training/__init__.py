"""Learning a model from forms or from answers."""
