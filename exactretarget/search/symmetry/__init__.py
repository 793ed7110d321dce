"""Lower bounds from lemmas: permutations that dominate, found from the options' symmetries."""
