"""Training loops, with one thin entry point for each model."""
