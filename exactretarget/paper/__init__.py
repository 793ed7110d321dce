"""The claims of Turner and Tadepalli (arXiv:2206.13477v2, read as an HTML transcription), recomputed."""
