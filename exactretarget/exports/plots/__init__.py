"""Figures, with matplotlib, which is optional."""
