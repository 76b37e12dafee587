"""Typed, frozen settings, and the way a command receives them."""
