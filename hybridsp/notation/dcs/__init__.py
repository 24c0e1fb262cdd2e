"""Dependency-based compositional semantics: trees in angle brackets."""
