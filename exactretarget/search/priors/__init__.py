"""The evidence for chances and POWER, and estimates where there is none."""
