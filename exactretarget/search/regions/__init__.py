"""Results for all real θ, on the rule's tree."""
