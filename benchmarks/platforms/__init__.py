"""`check` and `apply` beside the platforms' own tools, on seeded mutations of real strings."""
