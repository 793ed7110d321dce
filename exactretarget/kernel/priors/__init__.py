"""Chances and POWER under a prior. Start at `check`. Nothing in the rest of the kernel depends on this part."""
