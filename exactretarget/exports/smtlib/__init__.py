"""The SMT-LIB export."""
