"""From what users write to the problem that a certificate holds. Nothing here runs users' code."""
