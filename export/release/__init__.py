"""Takes a RUN to a base path: validation, comparison with the served version, and the rename."""
