"""Groups rows of like size, so that little of a padded batch is padding."""

from collections.abc import Iterator

import numpy as np


def batches_by_size(sizes: np.ndarray, budget: int, most_rows: int) -> Iterator[np.ndarray]:
    """Yields row numbers, largest rows first. Several rows × their largest size is within `budget`."""
    order = np.argsort(-sizes, kind="stable")
    while len(order):
        count = int(np.clip(budget // max(sizes[order[0]], 1), 1, most_rows))
        yield order[:count]
        order = order[count:]


def padded_index(lengths: np.ndarray, rows: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns where the words of the segments `rows` are in the flat arrays [B, W], and which are real."""
    position = np.arange(lengths[rows].max())
    mask = position < lengths[rows, None]
    return np.where(mask, starts[rows, None] + position, 0), mask
