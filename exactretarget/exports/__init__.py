"""A checked certificate, put into words and into other languages."""
