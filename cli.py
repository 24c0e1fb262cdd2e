"""Runs the command line from a checkout: `python cli.py parse "..."`."""

from hybridsp.cli import main

if __name__ == "__main__":
    main()
