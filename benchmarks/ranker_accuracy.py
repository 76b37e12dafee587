"""Five-fold pairwise accuracy on unseen sentences: baselines, the default ranker, its ablations, the preset.

usage: python -m benchmarks.ranker_accuracy
"""

import dataclasses
from collections.abc import Iterator

import numpy as np

from benchmarks import rankers
from benchmarks.common import figure, print_table
from benchmarks.rankers import Dataset, Method
from configs.ranker import NAMED
from corpora.ranking import judgements, rank_metrics
from corpora.splits import shuffled_groups
from serving import opening
from serving.evaluation import bootstrap, ranking
from serving.evaluation.bootstrap import Judged
from serving.locations import SMALL_RANKER
from trainers.ranker.starting import Start
from trainers.ranker.training import split_keys

FOLDS = 5


def cross_validate(dataset: Dataset, method: Method) -> Judged:
    fold_of = shuffled_groups(split_keys(dataset.sentences, dataset.split_by), seed=0) % FOLDS
    wins = list(map(judgements.known_wins, dataset.sentences))
    counts = {}
    for fold in range(FOLDS):
        preferences = method([known & (own != fold) for known, own in zip(wins, fold_of, strict=True)])
        for i in np.flatnonzero(fold_of == fold).tolist():
            ranks = judgements.ranks_by_wins((preferences[i] > 0.5).sum(axis=1))
            counts[i] = rank_metrics.sentence_counts(dataset.sentences[i], preferences[i], ranks)
    return ranking.ranker_counts([counts[i] for i in sorted(counts)])


def accuracy_draws(dataset: Dataset, judged: Judged) -> tuple[float, np.ndarray]:
    """Returns the accuracy and its bootstrap over the units of the split: sources, or documents."""
    groups = shuffled_groups(split_keys(dataset.sentences, dataset.split_by), seed=0)
    summed = ranking.ranker_counts(
        [judged.columns["counts"][groups == group].sum(axis=0) for group in range(groups.max() + 1)]
    )
    return judged.scores()["accuracy"], bootstrap.resampled(summed)["accuracy"]


def cell(value: float, draws: np.ndarray, sign: str = "") -> str:
    low, high = bootstrap.interval(draws)
    return f"{sign * (value >= 0)}{figure(value)} [{figure(low)}, {figure(high)}]"


def rows(datasets: list[Dataset]) -> Iterator[list[str]]:
    def measure(**changes: bool) -> list[tuple[float, np.ndarray]]:
        config = dataclasses.replace(NAMED["default"], **changes)  # type: ignore[arg-type]
        return [
            accuracy_draws(d, cross_validate(d, rankers.siamese(d.sentences, Start(config))))
            for d in datasets
        ]

    def gaps(ours: list[tuple[float, np.ndarray]], theirs: list[tuple[float, np.ndarray]]) -> list[str]:
        return [cell(a[0] - b[0], a[1] - b[1], "+") for a, b in zip(ours, theirs, strict=True)]

    baselines = {
        "later version wins": rankers.later_wins,
        "best worker wins": rankers.best_worker,
        "logistic baseline": rankers.logistic,
    }
    for name, method in baselines.items():
        baseline = [accuracy_draws(d, cross_validate(d, method(d.sentences))) for d in datasets]
        yield [name, *(cell(*result) for result in baseline)]
    default = measure()
    yield ["`default`", *(cell(*result) for result in default)]
    yield ["`default` minus logistic", *gaps(default, baseline)]
    for part in ("history", "text", "workers"):
        yield [f"what {part} adds", *gaps(default, measure(**{part: False}))]
    preset = opening.load(SMALL_RANKER)
    yield [
        f"`{SMALL_RANKER}` preset",
        *(cell(*accuracy_draws(d, ranking.judge_ranker(preset, d.sentences))) for d in datasets),
    ]


def main() -> None:
    datasets = rankers.datasets()
    print_table("Pairwise accuracy, with 95% intervals", ["", *(d.name for d in datasets)], rows(datasets))


if __name__ == "__main__":
    main()
