"""Compares a new model with the one now served, overall and by slices."""

import dataclasses
from collections.abc import Iterable, Sequence

import numpy as np

from serving.clients.base import Client
from serving.evaluation import bootstrap
from serving.evaluation.bootstrap import Judged
from serving.kinds import Labelled

# A smaller slice is shown, and never refuses a model.
LEAST_ROWS = 20


@dataclasses.dataclass(frozen=True)
class Tolerance:
    """How far the metric may fall. A slice is noisier, so its fall must also be beyond chance."""

    overall: float = 0.01
    in_slice: float = 0.03


@dataclasses.dataclass(frozen=True)
class Row:
    name: str
    size: int
    served: float
    new: float
    worse: bool


def compare(
    served: Client, new: Client, data: Labelled, settings: object, tolerance: Tolerance
) -> tuple[str, list[Row]]:
    """Returns the metric, and its values overall and in each slice. `settings` are the new model's."""
    both = [data.judge(model, getattr(settings, "ignore_case", False)) for model in (served, new)]
    metric = both[1].headline(getattr(settings, "metric", ""))
    return metric, _rows(both, metric, data.slices(), tolerance)


def as_table(rows: Sequence[Row], metric: str) -> str:
    lines = [f"{metric:<28}{'size':>8}{'served':>9}{'new':>9}{'change':>9}"]
    for row in rows:
        figures = f"{row.size:>8}{row.served:>9.4f}{row.new:>9.4f}{row.new - row.served:>+9.4f}"
        lines.append(f"{row.name:<28}{figures}{'  WORSE' if row.worse else ''}")
    return "\n".join(lines)


def _rows(
    both: Sequence[Judged], metric: str, slices: Iterable[tuple[str, np.ndarray]], tolerance: Tolerance
) -> list[Row]:
    served, new = (judged.scores()[metric] for judged in both)
    rows = [Row("all", len(both[0]), served, new, not served - new <= tolerance.overall)]
    for name, inside in slices:
        parts = [judged.where(inside) for judged in both]
        served, new = (part.scores()[metric] for part in parts)
        worse = bool(inside.sum() >= LEAST_ROWS and served - new > tolerance.in_slice)
        if worse:
            before, after = (bootstrap.resampled(part)[metric] for part in parts)
            worse = bootstrap.interval(after - before)[1] < 0
        rows.append(Row(name, int(inside.sum()), served, new, worse))
    return rows
