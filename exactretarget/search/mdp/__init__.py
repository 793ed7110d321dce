"""MDPs whose policies are too many to list."""
