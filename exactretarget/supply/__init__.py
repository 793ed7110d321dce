"""What a certificate supplies so that the kernel need only check it, where that can be computed with no search."""
