"""Trains the small tagger."""
