"""The HTML export."""
