"""Slow, obvious versions of the core, and seeded inputs on which to compare it with them."""
