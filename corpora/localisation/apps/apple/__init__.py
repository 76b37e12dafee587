"""Apple's formats."""
