"""Finds words that translate each other in parallel text, to widen the vocabulary of one-word strings."""

import collections
from collections.abc import Iterable, Mapping

import regex
import scipy.sparse

from corpora.text import UNSPACED
from trainers.material.generated import texts

_LEAST_COUNT, _LEAST_DICE = 3, 0.55
# A pair must beat each word's next best partner by this much, or it may be half of a fixed phrase.
_MARGIN = 0.15


def word_pairs(translations: Mapping[str, str]) -> dict[str, str]:
    """Returns the English words whose sentences are nearly those of one translated word, capitalised."""
    (english, ours), (translated, theirs) = map(_occurrences, (translations, translations.values()))
    both = (ours.T @ theirs).tocoo()
    dice = 2 * both.data / (ours.sum(axis=0)[both.row] + theirs.sum(axis=0)[both.col])
    near = dice >= _LEAST_DICE - _MARGIN
    rows, columns, counts, dice = (values[near] for values in (both.row, both.col, both.data, dice))
    rivals = collections.defaultdict(list)
    for row, column, score in zip(rows, columns, dice, strict=True):
        rivals["english", row].append(score)
        rivals["translated", column].append(score)
    return {
        english[row].capitalize(): translated[column].capitalize()
        for row, column, count, score in zip(rows, columns, counts, dice, strict=True)
        if count >= _LEAST_COUNT
        and not regex.search(f"[{UNSPACED}'’]", translated[column])
        and score >= _LEAST_DICE
        and len(english[row]) > 3
        and sum(other > score - _MARGIN for other in rivals["english", row] + rivals["translated", column])
        == 2
    }


def _occurrences(sentences: Iterable[str]) -> tuple[list[str], scipy.sparse.csr_array]:
    return texts.occurrences(
        [[w[0].lower() for w in texts.words(text) if w[0][0].isalpha()] for text in sentences]
    )
