"""The tagger's metrics. Each segment gives counts, and every score is a function of their sum."""

import numpy as np

# The last axis of `counts` is indexed by 2 × gold + predicted, with 1 for BAD.
TRUE_OK, FALSE_BAD, FALSE_OK, TRUE_BAD = range(4)
CALIBRATION_BINS = 10


def confusion(gold: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return np.bincount(2 * gold + predicted, minlength=4)


def _f1(right: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A class that is neither present nor predicted has an F1 of 1: nothing about it is wrong."""
    total = 2 * right + counts[..., FALSE_BAD] + counts[..., FALSE_OK]
    return np.where(total > 0, 2 * right / np.maximum(total, 1), 1.0)


def f1_bad(counts: np.ndarray) -> np.ndarray:
    return _f1(counts[..., TRUE_BAD], counts)


def f1_ok(counts: np.ndarray) -> np.ndarray:
    return _f1(counts[..., TRUE_OK], counts)


def f1_mult(counts: np.ndarray) -> np.ndarray:
    return f1_bad(counts) * f1_ok(counts)


def mcc(counts: np.ndarray) -> np.ndarray:
    """Matthews's correlation; 0 when either side has only one tag."""
    true_ok, false_bad, false_ok, true_bad = np.moveaxis(counts.astype(np.float64), -1, 0)
    margins = (true_bad + false_bad) * (true_bad + false_ok) * (true_ok + false_bad) * (true_ok + false_ok)
    return (true_bad * true_ok - false_bad * false_ok) / np.sqrt(np.maximum(margins, 1))


def overlap_f1(shared: float, predicted: float, gold: float) -> float:
    """The F1 of marked places, from how many both sides mark and how many each does."""
    return float(2 * shared / (predicted + gold)) if predicted + gold else float("nan")


TAG_METRICS = {"f1_bad": f1_bad, "f1_ok": f1_ok, "f1_mult": f1_mult, "mcc": mcc}


def tag_scores(gold: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    counts = confusion(gold, predicted)
    return {name: float(metric(counts)) for name, metric in TAG_METRICS.items()}


def segment_counts(segment: np.ndarray, size: int, gold: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Returns confusion counts [size, 4] from each word's segment number, gold tag and predicted tag."""
    return np.bincount(4 * segment + 2 * gold + predicted, minlength=4 * size).reshape(size, 4)


def segment_residuals(
    segment: np.ndarray, size: int, gold: np.ndarray, probability: np.ndarray
) -> np.ndarray:
    """Returns [size, CALIBRATION_BINS]: the predicted minus the real number of BAD words in each bin."""
    bins = np.minimum((probability * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    residuals = np.bincount(CALIBRATION_BINS * segment + bins, probability - gold, CALIBRATION_BINS * size)
    return residuals.reshape(size, CALIBRATION_BINS)


def calibration_error(residuals: np.ndarray, counts: np.ndarray) -> float:
    """The expected calibration error over bins of equal width, from summed residuals and confusion counts."""
    return float(np.abs(residuals).sum() / max(counts.sum(), 1))
