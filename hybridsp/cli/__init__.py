"""The command line. Each command is a thin call to the API, which it imports only when it runs."""

from hybridsp.cli.group import main

__all__ = ["main"]
