"""Decides which segments ship unedited, and shows what a threshold lets through."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.special

from corpora.tagging.segments import Tagged

SHIP, EDIT = "ship", "edit"
CONFIDENCE = 0.95


def route(record: Tagged, threshold: float) -> str:
    return EDIT if record["checks"] or record["hter"] > threshold else SHIP


def trade_off(records: Sequence[Tagged], flawed: Sequence[bool]) -> dict[str, np.ndarray]:
    """Returns, for each threshold that ships more than the one before:

    shipped: the share of all segments that ship.
    risk: the share of those that are `flawed`; `risk_high` is its one-sided Clopper-Pearson bound.
    let_through: the share of all flawed segments that ship.
    """
    passed = np.array([not record["checks"] for record in records])
    hter = np.array([record["hter"] for record in records])[passed]
    thresholds, place, counts = np.unique(hter, return_inverse=True, return_counts=True)
    shipped, errors = (
        np.cumsum(counts),
        np.cumsum(np.bincount(place, np.array(flawed)[passed], len(thresholds))),
    )
    bound = scipy.special.betaincinv(errors + 1, np.maximum(shipped - errors, 1), CONFIDENCE)
    return {
        "threshold": thresholds,
        "shipped": shipped / len(records),
        "risk": errors / shipped,
        "risk_high": np.where(errors < shipped, bound, 1.0),
        "let_through": errors / max(sum(flawed), 1),
    }


def summary(curve: dict[str, np.ndarray], risk: float | None) -> dict[str, Any]:
    """Returns a row for each tenth of the segments and, for a `risk`, the highest thresholds that keep to it.

    `safe` keeps to it with CONFIDENCE, and `on_sample` only on these very segments. Either may be None.
    """

    def row(i: int) -> dict[str, float]:
        return {name: float(values[i]) for name, values in curve.items()}

    def highest(name: str) -> dict[str, float] | None:
        within = np.flatnonzero(curve[name] <= risk)
        return row(within[-1]) if len(within) else None

    size = len(curve["threshold"])
    tenths = np.minimum(np.searchsorted(curve["shipped"], np.arange(1, 11) / 10 - 1e-9), size - 1)
    found: dict[str, Any] = {"table": [row(i) for i in np.unique(tenths) if size]}
    return (
        found
        if risk is None
        else found | {"risk": risk, "safe": highest("risk_high"), "on_sample": highest("risk")}
    )
