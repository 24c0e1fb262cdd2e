"""Showing users' text, which may hold characters that steer a terminal or that XML cannot write."""


def printable(text: str) -> str:
    """A space stands for each such character, so that columns stay where they were."""
    return "".join(character if character.isprintable() else " " for character in text)
