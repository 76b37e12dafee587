"""Counts the keys of a corpus of any size in bounded memory."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

MOST_KEYS = 4_000_000

Counts = tuple[np.ndarray, np.ndarray]
"""Distinct keys [K], and their counts [K, width]."""


def count_commonest(batches: Iterable[tuple[np.ndarray, np.ndarray]], width: int) -> Counts:
    """A batch is keys [N, K], and the column [N] to count them in. Past MOST_KEYS, the rarest go."""
    counted: Counts = np.zeros(0, np.int64), np.zeros((0, width), np.float32)
    waiting: list[Counts] = []
    for keys, columns in batches:
        waiting.append((keys.ravel(), np.eye(width, dtype=np.float32)[np.repeat(columns, keys.shape[1])]))
        if sum(len(keys) for keys, _ in waiting) > MOST_KEYS:
            counted, waiting = _commonest(added([counted, *waiting])), []
    return _commonest(added([counted, *waiting]))


def added(parts: list[Counts]) -> Counts:
    """The keys keep the order in which they first stand."""
    index, keys = pd.factorize(np.concatenate([keys for keys, _ in parts]))
    columns = np.concatenate([counts for _, counts in parts]).T
    return keys, np.column_stack(
        [np.bincount(index, column, len(keys)).astype(np.float32) for column in columns]
    )


def _commonest(counted: Counts) -> Counts:
    """Of keys that are equally rare the newest stay, since the others have had their chance to recur."""
    keys, counts = counted
    if len(keys) <= MOST_KEYS:
        return counted
    totals = counts.sum(axis=1)
    least = np.partition(totals, -MOST_KEYS)[-MOST_KEYS]
    kept = totals > least
    kept[np.flatnonzero(totals == least)[kept.sum() - MOST_KEYS :]] = True
    return keys[kept], counts[kept]
