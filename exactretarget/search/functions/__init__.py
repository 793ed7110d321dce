"""A user's function: where it runs, and what a certificate records of it."""
