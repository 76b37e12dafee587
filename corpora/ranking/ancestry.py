"""Walks a sentence's tree of edits: up to its roots, in NumPy or in a graph, and down from them."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from configs.limits import MAX_VERSIONS


def roots(parent: Any, gather: Callable[[Any, Any], Any] = np.take) -> Any:
    """`parent` [N] has each root as its own parent. What descends from a cycle ends in that cycle."""
    ancestor = parent
    # Each step doubles how far up the ancestors are.
    for _ in range(MAX_VERSIONS.bit_length()):
        ancestor = gather(ancestor, ancestor)
    return ancestor


def depth_first(parent: np.ndarray) -> Iterator[tuple[int, int]]:
    """Yields each version and its depth, followed by its edits. `parent` [V] is -1 for a root."""
    waiting = [(-1, -1)]
    while waiting:
        version, depth = waiting.pop()
        if version >= 0:
            yield version, depth
        waiting += [(child, depth + 1) for child in np.flatnonzero(parent == version)[::-1].tolist()]
