"""The one strict decoder: from JSON to the kernel's types. Each function returns just what it names, or refuses."""
