"""Numbers, names and certificate encodings that every layer above the kernel shares."""
