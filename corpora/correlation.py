"""Correlations that are NaN, and no error, where they are undefined."""

import numpy as np
import scipy.stats


def pearson(first: np.ndarray, second: np.ndarray) -> float:
    """NaN when either side is constant."""
    if not len(first) or np.ptp(first) == 0 or np.ptp(second) == 0:
        return float("nan")
    return float(np.corrcoef(first, second)[0, 1])


def spearman(first: np.ndarray, second: np.ndarray) -> float:
    return pearson(scipy.stats.rankdata(first), scipy.stats.rankdata(second))
