"""Seeded splits that keep the rows of one key together."""

import zlib
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

Row = TypeVar("Row")


def shuffled_groups(keys: Sequence[str], seed: int) -> np.ndarray:
    """Numbers the distinct keys from 0 in a seeded order that does not depend on the order of the rows."""
    distinct = sorted(set(keys), key=lambda key: (zlib.crc32(key.encode()), key))
    numbers = dict(zip(distinct, np.random.default_rng(seed).permutation(len(distinct)), strict=True))
    return np.array([numbers[key] for key in keys], dtype=np.int64)


def held_out(keys: Sequence[str], share: float, seed: int) -> np.ndarray:
    """Marks the rows of about `share` of the distinct keys: at least one key, and never all of several."""
    groups = shuffled_groups(keys, seed)
    count = groups.max() + 1
    return groups < max(1, min(round(count * share), count - 1))


def sample(rows: Sequence[Row], most: int, seed: int) -> list[Row]:
    """Returns a random choice, in the order of the input."""
    return [rows[i] for i in np.sort(np.random.default_rng(seed).permutation(len(rows))[:most])]
