"""Seeded comparisons of the package with the oracle and with z3."""
