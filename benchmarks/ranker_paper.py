"""Rebuilds Table 1 of the ranker's paper, with the baselines that it mentions and four more.

usage: python -m benchmarks.ranker_paper [METHOD...]
"""

import sys
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from benchmarks import rankers
from benchmarks.common import figure, print_table
from benchmarks.rankers import Dataset, Matrices, Method
from configs.ranker import NAMED
from corpora.ranking import judgements, rank_metrics
from corpora.ranking.trails import Sentence
from corpora.splits import held_out
from trainers.ranker.starting import Start
from trainers.ranker.training import split_keys

# The paper's accuracy and rank correlation for the DNN and then the LSTM, on its private corpus.
PUBLISHED = {
    "sentence-wise 90-10": (0.7367, 0.5685, 0.7432, 0.5866),
    "translation-wise": (0.6888, 0.8005, 0.7105, 0.8168),
    "pair-wise 90-10": (0.7405, 0.9775, 0.9267, 0.9947),
    "pair-wise 80-20": (0.7404, 0.9416, 0.9084, 0.9824),
    "pair-wise 70-30": (0.7409, 0.9005, 0.8994, 0.9656),
    "pair-wise 60-40": (0.7435, 0.8458, 0.8883, 0.9543),
    "pair-wise 50-50": (0.7339, 0.7854, 0.8564, 0.9062),
    "pair-wise 40-60": (0.7300, 0.7250, 0.8295, 0.8615),
    "pair-wise 30-70": (0.7279, 0.6759, 0.7075, 0.8086),
}
METHODS: dict[str, Callable[[Sequence[Sentence]], Method]] = {
    "DNN": lambda sentences: rankers.siamese(sentences, Start(NAMED["paper_dnn"])),
    "LSTM": lambda sentences: rankers.siamese(sentences, Start(NAMED["paper_lstm"])),
    "closure": lambda _: rankers.transitive_closure,
    "Bradley-Terry": lambda _: rankers.bradley_terry,
    "later wins": rankers.later_wins,
    "best worker": rankers.best_worker,
    "default": lambda sentences: rankers.completing(
        sentences, rankers.siamese(sentences, Start(NAMED["default"]))
    ),
}


def hidden_pairs(dataset: Dataset, split: str) -> Matrices:
    """Marks the pairs to test on. Each mask is symmetric, so (a, b) and (b, a) stay on one side."""
    if split.startswith("sentence"):
        hidden = held_out(split_keys(dataset.sentences, dataset.split_by), 0.1, seed=0)
        return [np.full((len(s), len(s)), own) for s, own in zip(dataset.sentences, hidden, strict=True)]
    if split.startswith("translation"):
        lasts = [np.arange(len(s)) == np.flatnonzero(~np.isnan(s.quality))[-1] for s in dataset.sentences]
        return [last[:, None] | last for last in lasts]
    rng = np.random.default_rng(0)
    halves = [np.triu(rng.random((len(s), len(s))) < int(split[-2:]) / 100, 1) for s in dataset.sentences]
    return [half | half.T for half in halves]


def score(sentences: Sequence[Sentence], hidden: Matrices, method: Method) -> str:
    """Accuracy is on the hidden pairs. As in the paper, the ranking counts the known pairs as given."""
    wins = list(map(judgements.known_wins, sentences))
    known = [won & ~mask for won, mask in zip(wins, hidden, strict=True)]
    right, pairs, correlations = 0.0, 0, []
    for sentence, won, given, preference in zip(sentences, wins, known, method(known), strict=True):
        if (asked := won & ~given).any():
            right, pairs = right + rank_metrics.right_pairs(asked, preference), pairs + asked.sum()
            judged = ~np.isnan(sentence.quality)
            predicted = (preference > 0.5) & ~given.T & ~np.eye(len(judged), dtype=bool)
            completed = (given | predicted) & judged
            correlations.append(
                rank_metrics.rank_correlation(sentence, judgements.ranks_by_wins(completed.sum(axis=1)))
            )
    return f"{figure(right / pairs)} / {figure(np.nanmean(correlations))}"


def rows(dataset: Dataset, names: Sequence[str]) -> Iterator[list[str]]:
    methods = [METHODS[name](dataset.sentences) for name in names]
    for split in PUBLISHED:
        hidden = hidden_pairs(dataset, split)
        yield [split, *(score(dataset.sentences, hidden, method) for method in methods)]


def main(names: Sequence[str]) -> None:
    published = (
        [split, *(f"{figure(v[i])} / {figure(v[i + 1])}" for i in (0, 2))] for split, v in PUBLISHED.items()
    )
    print_table("The paper's corpus, as published: accuracy / Spearman", ["", "DNN", "LSTM"], published)
    for dataset in rankers.datasets():
        print_table(f"{dataset.name}: accuracy / Spearman", ["", *names], rows(dataset, names))


if __name__ == "__main__":
    main(sys.argv[1:] or list(METHODS))
