"""The search for evidence. None of it is trusted: a bound counts only once the kernel has accepted it."""
