"""Finds each string's near neighbours in its catalogue.

A neighbour's translation is the best of errors: fluent, written by a person, and wrong in a word or two.
It is also a real fault, a fuzzy match that was left unedited.
"""

import functools
from collections.abc import Mapping, Sequence

import numpy as np
from rapidfuzz import fuzz, process

from corpora.syntaxes.patterns import CODE
from trainers.material.generated import lexicon, texts

_CANDIDATES, _LEAST_LIKENESS = 24, 0.48
# Two strings mean the same if this share of the languages that have both translate them alike.
_ALIKE_SHARE = 0.06


class Neighbours:
    """`translations` maps each language to the translation of each English string."""

    def __init__(self, translations: Mapping[str, Mapping[str, str]]) -> None:
        self._bare = {
            language: {source: bare(text) for source, text in own.items()}
            for language, own in translations.items()
        }
        sources = list(dict.fromkeys(source for own in translations.values() for source in own))
        self._nearest = dict(zip(sources, nearest(sources, _CANDIDATES), strict=True))
        self._differ = functools.cache(self._differ_in_meaning)

    def of(self, source: str, language: str) -> list[str]:
        """Returns the strings most like `source` that mean something else in `language`, nearest first."""
        return [other for other in self._nearest[source] if self.differ(source, other, language)]

    def differ(self, source: str, other: str, language: str) -> bool:
        own = self._bare[language]
        return other in own and own[other] != own[source] and self._differ(source, other)

    def _differ_in_meaning(self, source: str, other: str) -> bool:
        if _gist(source) == _gist(other) or not _gist(source) or not _gist(other):
            return False
        alike = [own[source] == own[other] for own in self._bare.values() if source in own and other in own]
        return sum(alike) <= _ALIKE_SHARE * len(alike)


def nearest(strings: Sequence[str], count: int) -> list[list[str]]:
    """Returns for each string the others that are most like it, in their words and in their spelling."""
    _, holds = texts.occurrences([_gist(string) for string in strings])
    sizes, plain, found = holds.sum(axis=1), [string.lower() for string in strings], []
    for start in range(0, len(strings), 1000):
        rows = slice(start, start + 1000)
        shared = 2 * (holds[rows] @ holds.T).toarray() / np.maximum(sizes[rows, None] + sizes, 1)
        likeness = (shared + process.cdist(plain[rows], plain, scorer=fuzz.ratio) / 100) / 2
        for i, row in enumerate(np.argsort(-likeness, axis=1, kind="stable")[:, : count + 1]):
            # A single word shares none with its neighbours.
            least = _LEAST_LIKENESS if sizes[start + i] > 1 else _LEAST_LIKENESS / 2
            found.append([strings[j] for j in row if j != start + i and likeness[i, j] >= least])
    return found


def bare(text: str) -> str:
    return "".join(word[0] for word in texts.tokens(CODE.sub(" ", text.casefold())) if word[0][0].isalnum())


@functools.cache
def _gist(english: str) -> frozenset[str]:
    """The stems of the words that matter, with one stem for words that can mean the same."""
    text = f" {' '.join(word[0] for word in texts.words(english.lower()))} "
    for first, *others in lexicon.sets("alike"):
        for other in others:
            for form in lexicon.forms(other):
                text = text.replace(f" {form} ", f" {first} ")
    # Alone, "on" and "from" are the whole meaning.
    words = [word for word in text.split() if word not in lexicon.words("function")] or text.split()
    return frozenset(_stem(word) for word in words)


def _stem(word: str) -> str:
    for ending in ("ations", "ation", "ions", "ion", "ing", "ies", "ed", "es", "s", "e", "y"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            return word.removesuffix(ending)
    return word
