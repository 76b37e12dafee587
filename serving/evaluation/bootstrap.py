"""Scores a model against labels, with bootstrap intervals and a paired test."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

RESAMPLES = 1000


Columns = dict[str, np.ndarray]
# The metrics that a model is judged by when the one that was asked for has no labels.
_HEADLINES = ("auc", "score_spearman", "accuracy")


@dataclasses.dataclass(frozen=True)
class Judged:
    """Arrays with a row for each segment or sentence. Any subset of the rows can be scored."""

    columns: Columns
    score_rows: Callable[[Columns], dict[str, float]]
    size_rows: Callable[[Columns], dict[str, int]]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def scores(self) -> dict[str, float]:
        return self.score_rows(self.columns)

    def sizes(self) -> dict[str, int]:
        return self.size_rows(self.columns)

    def where(self, rows: np.ndarray) -> "Judged":
        return dataclasses.replace(
            self, columns={name: values[rows] for name, values in self.columns.items()}
        )

    def headline(self, wanted: str = "") -> str:
        """Returns the name of the one score that models are compared by."""
        scores = self.scores()
        defined = [name for name, value in scores.items() if not np.isnan(value)] or list(scores)
        return next((name for name in (wanted, *_HEADLINES) if name in defined), defined[0])


def slices_by_size(
    unit: str, sizes: Sequence[int], bounds: Sequence[int]
) -> Iterator[tuple[str, np.ndarray]]:
    for low, high in zip(bounds, [*bounds[1:], None], strict=True):
        inside = (np.array(sizes) >= low) & (np.array(sizes) < (high or np.inf))
        if inside.any():
            yield (f"{low}-{high - 1} {unit}" if high else f"{low}+ {unit}"), inside


def report(names: Sequence[str], judged: Sequence[Judged]) -> dict[str, Any]:
    """Returns each model's scores with intervals and, for two models, the second's minus the first's."""
    scores, draws = [one.scores() for one in judged], [resampled(one) for one in judged]

    def estimate(value: float, resamples: np.ndarray) -> dict[str, float]:
        return dict(zip(("value", "low", "high"), (value, *interval(resamples)), strict=True))

    models = [
        {"model": name, "scores": {key: estimate(own[key], drawn[key]) for key in own}}
        for name, own, drawn in zip(names, scores, draws, strict=True)
    ]
    result: dict[str, Any] = {"size": judged[0].sizes(), "resamples": RESAMPLES, "models": models}
    if len(judged) == 2:
        changes = {key: draws[1][key] - draws[0][key] for key in scores[0] if key in scores[1]}
        result["difference"] = {
            key: estimate(scores[1][key] - scores[0][key], change) | {"p": p_value(change)}
            for key, change in changes.items()
        }
    return result


def resampled(judged: Judged, seed: int = 0) -> dict[str, np.ndarray]:
    """Returns each score on RESAMPLES draws of the rows. The draws depend on the seed and the size alone."""
    draws = [judged.where(rows).scores() for rows in _draws(len(judged), seed)]
    return {name: np.array([draw[name] for draw in draws]) for name in draws[0]}


def interval(draws: np.ndarray) -> tuple[float, float]:
    """The central 95% of the draws on which the score is defined."""
    defined = draws[~np.isnan(draws)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def p_value(differences: np.ndarray) -> float:
    """The two-sided paired bootstrap test, from the differences of two models on the same draws."""
    defined = differences[~np.isnan(differences)]
    return min(1.0, 2 * (min(int((defined <= 0).sum()), int((defined >= 0).sum())) + 1) / (len(defined) + 1))


def _draws(size: int, seed: int) -> Iterator[np.ndarray]:
    rng = np.random.default_rng(seed)
    return (rng.integers(size, size=size) for _ in range(RESAMPLES))
