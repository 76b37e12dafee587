"""Trains the tagger on a pretrained encoder."""
