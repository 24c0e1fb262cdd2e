"""Follow-up questions: each is rewritten into the whole questions that it may stand for."""
