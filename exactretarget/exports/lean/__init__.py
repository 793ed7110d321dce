"""The Lean export."""
