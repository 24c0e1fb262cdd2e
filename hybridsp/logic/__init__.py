"""The typed lambda core, and the DCS trees that lower to it."""
