"""How the search begins the notes that a report sets apart from the others."""

INSTANCE = "one instance, not in the certificate: "
TIES = "ties alone refute the claim: "
