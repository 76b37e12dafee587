"""Trains the small tagger."""

from trainers.tagger.fitting import fit

__all__ = ["fit"]
