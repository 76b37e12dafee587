"""Finds the words of parallel text that stand for each other, because they mostly occur in the same rows."""

import collections
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import regex
import scipy.sparse

from corpora.text import UNSPACED
from trainers.material.generated import texts

# Words that begin alike count as forms of one word.
_STEM = 5
_LEAST_TOGETHER = 3

Places = tuple[int, int]


class _Demand(NamedTuple):
    least_dice: float
    # A pair must beat each word's next best partner by this much, or it may be half of a fixed phrase.
    margin: float


# Within one sentence a word has few rivals, so less evidence will do.
_IN_A_SENTENCE, _IN_A_CORPUS = _Demand(0.3, 0.1), _Demand(0.55, 0.15)


class Counterparts:
    """Aligns the words of single sentences, by what all of `translations` shows."""

    def __init__(self, translations: Mapping[str, str]) -> None:
        self._english, self._translated = _rows_by_stem(translations), _rows_by_stem(translations.values())

    def of(self, english: Sequence[str], translated: Sequence[str]) -> list[Places]:
        """Returns the places of the words that are clearly each other's best partner."""
        ours = [self._english.get(_stem(word), set()) for word in english]
        theirs = [self._translated.get(_stem(word), set()) for word in translated]
        dice = {
            (i, j): 2 * together / (len(rows) + len(other_rows))
            for i, rows in enumerate(ours)
            for j, other_rows in enumerate(theirs)
            if (together := len(rows & other_rows)) >= _LEAST_TOGETHER
        }
        return _clear_pairs(dice, _IN_A_SENTENCE)


def word_pairs(translations: Mapping[str, str]) -> dict[str, str]:
    """Returns a capitalised glossary, which widens the vocabulary of one-word strings."""
    english, ours = _occurrences(translations)
    translated, theirs = _occurrences(translations.values())
    both = (ours.T @ theirs).tocoo()
    scores = 2 * both.data / (ours.sum(axis=0)[both.row] + theirs.sum(axis=0)[both.col])
    near = scores >= _IN_A_CORPUS.least_dice - _IN_A_CORPUS.margin
    places = list(zip(both.row[near], both.col[near], strict=True))
    together = dict(zip(places, both.data[near], strict=True))
    return {
        english[i].capitalize(): translated[j].capitalize()
        for i, j in _clear_pairs(dict(zip(places, scores[near], strict=True)), _IN_A_CORPUS)
        if together[i, j] >= _LEAST_TOGETHER
        and len(english[i]) > 3
        and not regex.search(f"[{UNSPACED}'’]", translated[j])
    }


def _clear_pairs(dice: Mapping[Places, float], demand: _Demand) -> list[Places]:
    of_english, of_translated = collections.defaultdict(list), collections.defaultdict(list)
    for (i, j), score in dice.items():
        of_english[i].append(score)
        of_translated[j].append(score)

    def stands_alone(score: float, scores: Sequence[float]) -> bool:
        return sum(other > score - demand.margin for other in scores) == 1

    return [
        (i, j)
        for (i, j), score in dice.items()
        if score >= demand.least_dice
        and stands_alone(score, of_english[i])
        and stands_alone(score, of_translated[j])
    ]


def _stem(word: str) -> str:
    return word.lower()[:_STEM]


def _rows_by_stem(rows: Iterable[str]) -> dict[str, set[int]]:
    found = collections.defaultdict(set)
    for number, text in enumerate(rows):
        for word in texts.words(text):
            found[_stem(word[0])].add(number)
    return found


def _occurrences(sentences: Iterable[str]) -> tuple[list[str], scipy.sparse.csr_array]:
    return texts.occurrences(
        [[word[0].lower() for word in texts.words(text) if word[0][0].isalpha()] for text in sentences]
    )
