"""What a checked certificate says, in words and tables. Every format starts from it."""
