"""Finds the words of a translation that need editing, and the best of a sentence's competing versions.

Importing this package is quick: TensorFlow is imported when a model is first loaded or trained.
"""

from postedit import clashes

clashes.check(clashes.TO_RUN)

from configs.errors import UserError  # noqa: E402
from postedit.api import load, train_ranker, train_tagger  # noqa: E402

__all__ = ["UserError", "load", "train_ranker", "train_tagger"]
