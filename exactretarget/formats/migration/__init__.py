"""Format 1 as format 2, in memory. It supplies what the old checker computed for itself, and never repairs a proof.

Nothing here is trusted: the kernel checks the result. docs/format-1.md says how the two formats differ.
"""
