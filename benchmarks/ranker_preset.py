"""The default ranker on text that it never saw: as shipped, and trained further.

usage: python -m benchmarks.ranker_preset
"""

import dataclasses
import itertools
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import tensorflow as tf

from benchmarks import rankers
from benchmarks.common import data, print_table
from benchmarks.ranker_accuracy import accuracy_draws, cell, cross_validate
from benchmarks.rankers import Dataset, Matrices
from configs import loading, ranker
from corpora.ranking import judgements, rank_metrics, rules, trails
from corpora.splits import held_out
from corpora.tagging import word_metrics
from models.ranker.verdicts import Judge, judge_with
from serving import opening
from serving.locations import DEFAULT_RANKER, DEFAULT_TAGGER, SMALL_RANKER
from trainers.material import interface
from trainers.material.generated import mixes
from trainers.material.generated.generator import Generator
from trainers.ranker import curriculum, fitting, starting
from trainers.ranker.preset import HARMED_STRINGS
from trainers.ranker.training import split_keys

FEW, BINS, GENERATED, TIMED = 36, 10, 400, 12
# Tagging is most of the time. Only zaidan has more.
MOST_SENTENCES = 600
Rows = Iterator[Sequence[object]]


class Measured(NamedTuple):
    dataset: Dataset
    described: fitting.Described
    preferences: Matrices


def measured(dataset: Dataset, start: starting.Start) -> Measured:
    """The tagger takes nearly all the time, so it reads each text once for all the tables."""
    assert start.ranker
    judge = _of_judged_trails(judge_with(start.tagger), dataset.sentences)
    described = fitting.describe_all(dataset.sentences, start.config, judge)
    return Measured(dataset, described, fitting.preferences(start.ranker, described, dataset.sentences))


def _of_judged_trails(judge: Judge, sentences: Sequence[trails.Sentence]) -> Judge:
    """No score depends on the verdicts outside its own trail, and most of zaidan's versions are unjudged."""
    wanted = set()
    for sentence in sentences:
        wins, first = judgements.known_wins(sentence), rules.first_with_same_text(sentence)
        steps = np.flatnonzero(np.isin(first, first[(wins | wins.T).any(axis=0)]))
        while len(steps):
            wanted |= {f"{sentence.source}\n{sentence.text[first[step]]}" for step in steps}
            steps = np.setdiff1d(sentence.parent[steps], [-1])
    table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(list(wanted), [1] * len(wanted)), 0)

    def sparing(source: tf.Tensor, text: tf.Tensor) -> dict[str, tf.Tensor]:
        is_wanted = table.lookup(source + "\n" + text) > 0
        return judge(tf.where(is_wanted, source, ""), tf.where(is_wanted, text, ""))

    return sparing


def accuracy(sentences: Sequence[trails.Sentence], preferences: Matrices) -> float:
    wins = list(map(judgements.known_wins, sentences))
    return sum(map(rank_metrics.right_pairs, wins, preferences)) / sum(won.sum() for won in wins)


def calibration_error(sentences: Sequence[trails.Sentence], preferences: Matrices) -> float:
    """Compares the confidence in the best of the judged texts with how often it did beat its runner-up."""
    pairs = []
    for sentence, preference in zip(sentences, preferences, strict=True):
        wins, first = judgements.known_wins(sentence), rules.first_with_same_text(sentence)
        judged = np.flatnonzero((wins | wins.T).any(axis=0))
        order = judged[np.argsort(-preference[judged].sum(axis=1), kind="stable")]
        for rival in order[first[order] != first[order[0]]][:1]:
            if wins[order[0], rival] or wins[rival, order[0]]:
                pairs.append((preference[order[0], rival], wins[order[0], rival]))
    confidence, right = np.array(pairs, float).T
    bins = (confidence * BINS).astype(int).clip(max=BINS - 1)
    return word_metrics.calibration_error(np.bincount(bins, confidence - right), np.bincount(bins))


def as_shipped(all_measured: Sequence[Measured]) -> Rows:
    small = opening.load(SMALL_RANKER)
    for dataset, _, preferences in all_measured:
        sentences, kiwi = dataset.sentences, "–"
        if dataset.name.startswith("wmt23"):
            scores = _table(dataset.name).cometkiwi.to_numpy(float)
            kiwi = accuracy(sentences, [rankers.by_scores(scores[s.rows]) for s in sentences])  # type: ignore[assignment]
        crowd = accuracy(sentences, [prediction.preference for prediction in small.predict(sentences)])
        yield [
            dataset.name,
            accuracy(sentences, preferences),
            crowd,
            kiwi,
            calibration_error(sentences, preferences),
        ]


def trained_further(all_measured: Sequence[Measured], start: starting.Start) -> Rows:
    for dataset, described, preferences in all_measured:
        sentences = dataset.sentences
        method = rankers.siamese(sentences, start, described)
        keys = split_keys(sentences, "source")
        is_known = held_out(keys, FEW / len(keys), seed=0)
        after = method([judgements.known_wins(s) & own for s, own in zip(sentences, is_known, strict=True)])
        rest = list(itertools.compress(sentences, ~is_known))
        on_the_rest = [accuracy(rest, list(itertools.compress(p, ~is_known))) for p in (preferences, after)]
        folds = cell(*accuracy_draws(dataset, cross_validate(dataset, method)))
        afresh = cross_validate(dataset, rankers.siamese(sentences, starting.Start(ranker.NAMED["default"])))
        yield [dataset.name, *on_the_rest, folds, afresh.scores()["accuracy"]]


def generated_pairs() -> Rows:
    """The strings are of the project that the ranker's training drew from, but none has a source of those."""
    seen = set(curriculum.harmed_strings(HARMED_STRINGS).source)
    strings = interface.dev_strings()
    twins = (
        (right.source, right.translation, wrong.translation)
        for right, wrong in Generator(strings, mixes.INTERFACE, seed=3)
        if wrong.wrong and wrong.source == right.source and right.source not in seen
    )
    sources, rights, wrongs = zip(*itertools.islice(twins, GENERATED), strict=True)
    frame = pd.DataFrame(
        {
            "sentence_id": [f"{number} {order}" for number in range(GENERATED) for order in "aabb"],
            "source": np.repeat(sources, 4),
            "text": np.column_stack([rights, wrongs, wrongs, rights]).ravel(),
        }
    )
    for name in (DEFAULT_RANKER, SMALL_RANKER):
        with opening.load(name) as client:
            won = (client.rank(frame).predicted_rank.to_numpy() == 1).reshape(-1, 4).mean(axis=0)
        yield [f"`{name}`", won[0], won[3]]


def speed(datasets: Sequence[Dataset]) -> Rows:
    with opening.load(DEFAULT_RANKER) as ranking, opening.load(DEFAULT_TAGGER) as tagger:
        ranking.predict(datasets[0].sentences[:1])
        tagger.tag(["Cancel"], ["Abbrechen"])
        for dataset in datasets:
            sentences = dataset.sentences[:TIMED]
            distinct = set(trails.texts_of(sentences))
            began = time.perf_counter()
            ranking.predict(sentences)
            ranked = time.perf_counter()
            tagger.tag(*zip(*distinct, strict=True))
            yield [dataset.name, len(distinct), (ranked - began) / (time.perf_counter() - ranked)]


def _table(name: str) -> pd.DataFrame:
    return pd.read_csv(data(f"measure/{name}.csv"), dtype=str, keep_default_na=False)


def main() -> None:
    real = [
        d._replace(sentences=d.sentences[:MOST_SENTENCES])
        for d in rankers.datasets()
        if d.name != "simulated"
    ]
    rated = [
        Dataset(
            name,
            [s for s in trails.from_frame(_table(name)).sentences if judgements.known_wins(s).any()],
            "source",
        )
        for name in ("wmt23-zh-en", "wmt23-en-de")
    ]
    start = starting.start_of(loading.resolve(ranker.NAMED, "default", [f"start_from={DEFAULT_RANKER}"]))
    found = [measured(dataset, start) for dataset in (*real, *rated)]
    header = ["", f"`{DEFAULT_RANKER}`", f"`{SMALL_RANKER}`", "CometKiwi", "calibration error"]
    print_table("Pairwise accuracy with no training", header, as_shipped(found))
    header = ["", "as shipped", f"after {FEW} sentences", "five folds", "`default`, five folds"]
    untagged = dataclasses.replace(start, tagger=None)
    print_table("Trained from the shipped weights", header, trained_further(found[: len(real)], untagged))
    print_table("The correct version wins", ["", "if it came first", "if it came last"], generated_pairs())
    print_table("Time to rank", ["", "distinct texts", "× the time to tag them"], speed(real[::2]))


if __name__ == "__main__":
    main()
