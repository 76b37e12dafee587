"""The judged pairs that the ranker trains on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpora.ranking.judgements import judgement_counts
from corpora.ranking.trails import Sentence


class Pairs(NamedTuple):
    """P ordered pairs, each judged pair in both orders. Versions are counted through all the sentences."""

    first: np.ndarray
    second: np.ndarray
    target: np.ndarray  # the share of judgements for the first
    weight: np.ndarray
    sentence: np.ndarray

    def where(self, rows: np.ndarray) -> "Pairs":
        return Pairs(*(column[rows] for column in self))


def judged_pairs(sentences: Sequence[Sentence], counts: Sequence[np.ndarray] | None = None) -> Pairs:
    """Leaves out ties. `counts` [V, V] for each sentence, if given, take the place of its judgements.

    The pairs of V versions hold about V facts, not V², so a sentence's weights add up to its number of
    judged versions.
    """
    columns, offset = [], 0
    for number, sentence in enumerate(sentences):
        won = judgement_counts(sentence) if counts is None else counts[number].astype(np.int32)
        met = won + won.T
        first, second = np.nonzero(met)
        times = met[first, second]
        weight = times * met.any(axis=1).sum() / max(times.sum(), 1)
        columns.append(
            (first + offset, second + offset, won[first, second] / times, weight, 0 * first + number)
        )
        offset += len(sentence)
    first, second, target, weight, owner = map(np.concatenate, zip(*columns, strict=True))
    return Pairs(first, second, target.astype(np.float32), weight.astype(np.float32), owner)
