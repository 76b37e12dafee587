"""Decides which segments ship unedited, and shows what a threshold lets through."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import scipy.special

from corpora.segments import Tagged

SHIP, EDIT = "ship", "edit"
CONFIDENCE = 0.95
# The scores that segments are routed by, and the flag for each one's threshold.
FLAGS = {"error_probability": "--error_threshold", "hter": "--threshold"}
# The search for a safe threshold starts from these shares of the segments, and goes up in these steps.
_STARTS, _STEP = (0.1, 0.3, 0.6), 0.02

Curve = dict[str, np.ndarray]


def route(record: Any, thresholds: Mapping[str, float]) -> str:
    """`thresholds` are the highest scores that ship."""
    return EDIT if record["checks"] or any(record[name] > most for name, most in thresholds.items()) else SHIP


def trade_off(records: Sequence[Tagged], flawed: Sequence[bool], by: str = "hter") -> Curve:
    """Returns, for each threshold on the score `by` that ships more than the one before:

    count, errors: how many segments ship, and how many of those are `flawed`.
    shipped: the share of all segments that ship.
    risk: the share of those that are flawed; `risk_high` is its one-sided Clopper-Pearson bound.
    let_through: the share of all flawed segments that ship.
    """
    passed = np.array([not record["checks"] for record in records])
    scores = np.array([record[by] for record in records])[passed]  # type: ignore[literal-required]
    thresholds, place, counts = np.unique(scores, return_inverse=True, return_counts=True)
    count, errors = (
        np.cumsum(counts),
        np.cumsum(np.bincount(place, np.array(flawed)[passed], len(thresholds))),
    )
    return {
        "threshold": thresholds,
        "count": count,
        "errors": errors,
        "shipped": count / len(records),
        "risk": errors / count,
        "risk_high": _upper_bound(errors, count, 1 - CONFIDENCE),
        "let_through": errors / max(sum(flawed), 1),
    }


def safe_step(curve: Curve, risk: float) -> int | None:
    """Returns the place of the highest threshold that keeps to `risk`, with CONFIDENCE over the whole search.

    This is fixed-sequence testing, as in Learn then Test (Angelopoulos et al.). A sequence goes up from its
    start, and ends at the first threshold that it cannot vouch for. The starts share the chance of a mistake.
    They depend on the scores alone, and never on the labels.
    """
    count, mistake = curve["count"], (1 - CONFIDENCE) / len(_STARTS)
    if not len(count) or risk <= 0:
        return None
    # Fewer segments than this could not pass even with no error.
    fewest = min(math.log(mistake) / math.log1p(-risk), count[-1]) if risk < 1 else 0
    vouched = []
    for start in _STARTS:
        sizes = np.append(np.arange(max(start * count[-1], fewest), count[-1], _STEP * count[-1]), count[-1])
        steps = np.searchsorted(count, np.minimum(sizes, count[-1]))
        passes = np.logical_and.accumulate(
            _upper_bound(curve["errors"][steps], count[steps], mistake) <= risk
        )
        vouched += steps[passes].tolist()
    return max(vouched, default=None)


def summary(curve: Curve, risk: float | None) -> dict[str, Any]:
    """Returns a row for each tenth of the segments and, for a `risk`, the highest thresholds that keep to it.

    `safe` keeps to it with CONFIDENCE, and `on_sample` only on these very segments. Either may be None.
    """

    def row(i: int | None) -> dict[str, float] | None:
        shown = ("threshold", "shipped", "risk", "risk_high", "let_through")
        return None if i is None else {name: float(curve[name][i]) for name in shown}

    size = len(curve["threshold"])
    tenths = np.minimum(np.searchsorted(curve["shipped"], np.arange(1, 11) / 10 - 1e-9), size - 1)
    table = {"table": [row(i) for i in np.unique(tenths) if size]}
    if risk is None:
        return table
    on_sample = max(np.flatnonzero(curve["risk"] <= risk).tolist(), default=None)
    return table | {"risk": risk, "safe": row(safe_step(curve, risk)), "on_sample": row(on_sample)}


def _upper_bound(errors: np.ndarray, count: np.ndarray, mistake: float) -> np.ndarray:
    bound = scipy.special.betaincinv(errors + 1, np.maximum(count - errors, 1), 1 - mistake)
    return np.where(errors < count, bound, 1.0)
