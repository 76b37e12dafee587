"""The small tagger, which learns from your corpus alone."""

from models.tagger.model import Tagger

__all__ = ["Tagger"]
