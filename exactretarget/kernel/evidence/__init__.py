"""The kinds of evidence. Each establishes every hypothesis of its lemma itself; docs/theory.md has the proofs."""
