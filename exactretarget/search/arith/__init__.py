"""Arithmetic over all real θ: the simplex, paths, a rule's tree, and proofs by splits."""
