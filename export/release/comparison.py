"""Compares a new model with the one now served, overall and by slices."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from corpora.ranking.trails import Trails
from corpora.tagging import labels
from corpora.tagging.segments import Corpus
from serving.clients.ranker import RankerClient
from serving.clients.tagger import TaggerClient
from serving.evaluation import bootstrap, ranking, tagging
from serving.evaluation.bootstrap import Judged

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


def compare_taggers(
    served: TaggerClient,
    new: TaggerClient,
    corpus: Corpus,
    metric: str,
    ignore_case: bool,
    tolerance: Tolerance,
) -> list[Row]:
    corpus = labels.with_labels(corpus)
    answers = [tagging.tag_and_label(model, corpus, ignore_case) for model in (served, new)]
    slices = _slices("words", answers[1][1].word_counts.tolist(), [0, 10, 20, 40])
    return _rows([tagging.judge_records(*both) for both in answers], metric, slices, tolerance)


def compare_rankers(
    served: RankerClient, new: RankerClient, trails: Trails, tolerance: Tolerance
) -> list[Row]:
    sentences = ranking.with_judgements(trails.sentences, trails.name)
    slices = itertools.chain(
        _slices("source characters", [len(sentence.source) for sentence in sentences], [0, 60, 150]),
        _slices("versions", [len(sentence) for sentence in sentences], [2, 5, 10]),
    )
    return _rows(
        [ranking.judge_ranker(model, sentences) for model in (served, new)], "accuracy", slices, tolerance
    )


def as_table(rows: Sequence[Row], metric: str) -> str:
    lines = [f"{metric:<28}{'size':>8}{'served':>9}{'new':>9}{'change':>9}"]
    for row in rows:
        figures = f"{row.size:>8}{row.served:>9.4f}{row.new:>9.4f}{row.new - row.served:>+9.4f}"
        lines.append(f"{row.name:<28}{figures}{'  WORSE' if row.worse else ''}")
    return "\n".join(lines)


def _slices(unit: str, sizes: Sequence[int], bounds: Sequence[int]) -> Iterator[tuple[str, np.ndarray]]:
    for low, high in zip(bounds, [*bounds[1:], None], strict=True):
        inside = (np.array(sizes) >= low) & (np.array(sizes) < (high or np.inf))
        if inside.any():
            yield (f"{low}-{high - 1} {unit}" if high else f"{low}+ {unit}"), inside


def _rows(
    both: Sequence[Judged], metric: str, slices: Iterator[tuple[str, np.ndarray]], tolerance: Tolerance
) -> list[Row]:
    served, new = (judged.scores()[metric] for judged in both)
    rows = [Row("all", len(both[0].rows), served, new, served - new > tolerance.overall)]
    for name, inside in slices:
        parts = [judged.where(inside) for judged in both]
        served, new = (part.scores()[metric] for part in parts)
        worse = bool(inside.sum() >= LEAST_ROWS and served - new > tolerance.in_slice)
        if worse:
            before, after = (bootstrap.resampled(part)[metric] for part in parts)
            worse = bootstrap.interval(after - before)[1] < 0
        rows.append(Row(name, int(inside.sum()), served, new, worse))
    return rows
