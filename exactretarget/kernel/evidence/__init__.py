"""One function for each kind of evidence. Each returns a Finding, or raises Refused."""
