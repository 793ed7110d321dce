"""Single orbits: counting them, packing images into them, and choosing which to try."""
