"""Follows versions up to their roots, in NumPy or in a graph."""

from collections.abc import Callable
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
