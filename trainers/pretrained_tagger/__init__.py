"""Trains the tagger on a pretrained encoder."""

from trainers.pretrained_tagger.fitting import fit
from trainers.pretrained_tagger.starting import resolved

__all__ = ["fit", "resolved"]
