"""MDPs: the keys of a problem file, their options, and other tools' models."""
