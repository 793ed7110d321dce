"""Commands and terminal rendering. No mathematics."""
