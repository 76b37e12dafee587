"""The siamese ranker."""

from models.ranker.model import Ranker

__all__ = ["Ranker"]
