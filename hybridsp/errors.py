"""The errors that bad input causes. Each message is written for the user and names the place."""


class HybridspError(Exception):
    """Base of every error that the input, rather than a bug, is to blame for."""


class FileError(HybridspError):
    """A file is missing, unreadable or malformed."""


class FormError(HybridspError):
    """A logical form is malformed, or names something unknown or ambiguous."""


class IllTypedError(FormError):
    """A form applies a predicate or an operator to the wrong kind of thing."""


class InexpressibleError(FormError):
    """A notation has no way to write a form."""


class UnboundedError(FormError):
    """A form has infinitely many answers."""


class BudgetError(HybridspError):
    """Executing a form would take more work than the budget allows."""


class ServerError(HybridspError):
    """A server cannot be reached, or did not give a whole answer."""


class QuestionError(HybridspError):
    """A question is empty or too long."""


class ModelError(HybridspError):
    """A model folder is missing, damaged, or does not fit the knowledge base."""


class TrainingError(HybridspError):
    """The examples and options do not make a training run that can work."""
