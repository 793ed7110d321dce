"""The LaTeX export."""
