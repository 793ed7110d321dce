"""Running a search elsewhere, on the user's own code only."""
