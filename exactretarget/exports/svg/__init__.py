"""Figures, which the HTML page and the SVG file share."""
