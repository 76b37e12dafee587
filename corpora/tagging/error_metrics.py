"""How well scores tell wrong segments from right ones, and how well spans match those of raters."""

import numpy as np
import scipy.stats

from corpora.segments import Segment, Tagged

FALSE_ALARMS = 0.05


def auc(wrong: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a wrong segment scores higher than a right one; NaN without both kinds."""
    found, others = wrong.sum(), (~wrong).sum()
    if not found or not others:
        return float("nan")
    return float((scipy.stats.rankdata(scores)[wrong].sum() - found * (found + 1) / 2) / (found * others))


def caught(wrong: np.ndarray, scores: np.ndarray, false_alarms: float = FALSE_ALARMS) -> float:
    """The share of wrong segments above the threshold that at most `false_alarms` of the right ones pass."""
    if wrong.all() or not wrong.any():
        return float("nan")
    right = np.sort(scores[~wrong])[::-1]
    return float(np.mean(scores[wrong] > right[int(false_alarms * len(right))]))


def span_counts(segment: Segment, record: Tagged) -> tuple[float, float, float]:
    """Returns how many characters of the translation both mark, the record marks, and the raters mark.

    As in WMT23's task, a character that is marked with another severity earns half. Several raters each count
    for their share.
    """
    gold, predicted = np.zeros((2, 2, len(segment.translation)))
    for error in segment.errors or ():
        if error.side == "translation":
            gold[int(error.major), error.start : error.end] += error.share
    for span in record["spans"]:
        if span["side"] == "translation":
            predicted[int(span["severity"] == "major"), span["start"] : span["end"]] = 1
    gold /= np.maximum(gold.sum(axis=0), 1)
    return float((predicted * (gold + gold[::-1] / 2)).sum()), float(predicted.sum()), float(gold.sum())
