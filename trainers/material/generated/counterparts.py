"""Finds the words of a text and of its translation that stand for each other."""

import collections
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from trainers.material.generated import texts

# Words that begin alike count as forms of one word.
_STEM = 5
_LEAST_TOGETHER, _LEAST_DICE = 3, 0.3
# The best partner must beat the next by this much, or it may be half of a fixed phrase.
_MARGIN = 0.1


class Counterparts:
    """Two words stand for each other if they mostly occur in the same rows of `translations`."""

    def __init__(self, translations: Mapping[str, str]) -> None:
        self._english, self._translated = _rows_by_stem(translations), _rows_by_stem(translations.values())

    def of(self, english: Sequence[str], translated: Sequence[str]) -> list[tuple[int, int]]:
        """Returns the places of the words that are clearly each other's best partner."""
        ours = [self._english.get(_stem(word), set()) for word in english]
        theirs = [self._translated.get(_stem(word), set()) for word in translated]
        dice = np.array([[_dice(one, other) for other in theirs] for one in ours])
        return [
            (i, j)
            for i, j in np.argwhere(dice >= _LEAST_DICE).tolist()
            if np.sum(np.append(dice[i], dice[:, j]) > dice[i, j] - _MARGIN) == 2
        ]


def _stem(word: str) -> str:
    return word.lower()[:_STEM]


def _rows_by_stem(rows: Iterable[str]) -> dict[str, set[int]]:
    found = collections.defaultdict(set)
    for number, text in enumerate(rows):
        for word in texts.words(text):
            found[_stem(word[0])].add(number)
    return found


def _dice(rows: set[int], other_rows: set[int]) -> float:
    together = len(rows & other_rows)
    return 2 * together / (len(rows) + len(other_rows)) if together >= _LEAST_TOGETHER else 0.0
