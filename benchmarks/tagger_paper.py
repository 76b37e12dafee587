"""Rebuilds Tables 1, 2 and 3 and Figure 1 of the V-DAGGER paper on WMT16, over three seeds.

usage: python -m benchmarks.tagger_paper [FIGURE.png]
"""

import collections
import dataclasses
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from benchmarks import crf
from benchmarks.common import data, figure, print_table
from configs.tagger import NAMED, TaggerConfig
from corpora.segments import Corpus
from corpora.tagging import word_metrics
from corpora.tagging.reading import read_corpus
from models.tagger import Tagger
from models.tagging.cost_sensitive import CostSensitiveHead
from trainers.tagger.per_word import PerWord
from trainers.tagger.tables import Tables
from trainers.tagging.classifier import Classifier, Instances
from trainers.tagging.imitation import imitate
from trainers.tagging.rollouts import roll_in

SEEDS = (0, 1, 2)
SYSTEMS: dict[str, dict[str, Any]] = {
    "exact imitation": {"loss": "zero_one", "iterations": 1},
    "DAGGER, β = 0.3": {"loss": "zero_one", "beta": 0.3},
    "DAGGER, β = 1.0": {"loss": "zero_one", "beta": 1.0},
    "V-DAGGER, β = 0.3": {"beta": 0.3},
    "V-DAGGER, β = 1.0": {"beta": 1.0},
    "β = 0.3, none": {"beta": 0.3, "structure": "none"},
    "β = 0.3, previous": {"beta": 0.3, "structure": "previous"},
    "β = 0.3, bigram": {"beta": 0.3, "structure": "bigram"},
    "β = 1.0, none": {"beta": 1.0, "structure": "none"},
    "β = 1.0, previous": {"beta": 1.0, "structure": "previous"},
    "β = 1.0, bigram": {"beta": 1.0, "structure": "bigram"},
    "V-DAGGER, corpus loss": {"loss": "corpus_f1_mult"},
}
# F1-BAD, F1-OK and F1-MULT on the official test set, as the paper gives them after its bug fix.
PUBLISHED = {
    "CRF": (0.3682, 0.8800, 0.3240),
    "exact imitation": (0.2503, 0.8855, 0.2217),
    "DAGGER, β = 0.3": (0.3322, 0.8483, 0.2818),
    "DAGGER, β = 1.0": (0.3307, 0.8758, 0.2897),
    "V-DAGGER, β = 0.3": (0.3996, 0.8435, 0.3370),
    "V-DAGGER, β = 1.0": (0.4072, 0.8415, 0.3426),
    "β = 0.3, none": (0.3948, 0.8536, 0.3370),
    "β = 0.3, previous": (0.3873, 0.8393, 0.3251),
    "β = 0.3, bigram": (0.3991, 0.8439, 0.3368),
    "β = 1.0, none": (0.3979, 0.8530, 0.3394),
    "β = 1.0, previous": (0.4089, 0.8436, 0.3449),
    "β = 1.0, bigram": (0.4094, 0.8429, 0.3451),
}
V_DAGGER = ["V-DAGGER, β = 0.3", "V-DAGGER, β = 1.0"]
TABLES = {
    "Table 1: against the CRF": ["CRF", "CRF, threshold tuned on dev", *V_DAGGER, "V-DAGGER, corpus loss"],
    "Table 2: kinds of imitation": ["exact imitation", "DAGGER, β = 0.3", "DAGGER, β = 1.0", *V_DAGGER],
    "Table 3: structural features": [name for name in SYSTEMS if name.startswith("β")] + V_DAGGER,
}


class Result(NamedTuple):
    dev: dict[str, float]
    test: dict[str, float]
    curves: Sequence[Sequence[float]] = ()  # F1-MULT after each iteration, on dev and on test


def instances(corpora: Sequence[Corpus], config: TaggerConfig) -> list[Instances]:
    tables = Tables(corpora[0], config)
    features = Tagger(config, tables.layers).word_inputs
    found = [tables.out_of_fold(features), *map(PerWord(features, tokenized=True), corpora[1:])]
    return [
        Instances(f["indicators"], c.gold_tags, c.word_counts) for f, c in zip(found, corpora, strict=True)
    ]


def run(train: Instances, dev: Instances, test: Instances, config: TaggerConfig) -> Result:
    classifier, tested = Classifier(CostSensitiveHead(config.structure, None), config, train), []

    def score_test() -> None:
        tested.append(word_metrics.tag_scores(test.gold, roll_in(classifier.policy(test)).tags))

    stage = imitate(classifier, train, dev, config, after_iteration=score_test)
    curves = [[scores["f1_mult"] for scores in history] for history in (stage.history, tested)]
    return Result(stage.history[stage.best_step - 1], tested[stage.best_step - 1], curves)


def row(name: str, results: Sequence[Result]) -> list[str]:
    columns = [
        [r.dev["f1_mult"] for r in results],
        *([r.test[m] for r in results] for m in ("f1_bad", "f1_ok", "f1_mult")),
    ]
    published = " / ".join(map(figure, PUBLISHED.get(name, []))) or "–"
    return [name, *(f"{figure(np.mean(c))} ± {figure(np.std(c, ddof=1))}" for c in columns), published]


def plot(results: dict[str, list[Result]], path: str) -> None:
    from matplotlib.figure import Figure

    picture = Figure((6, 3.6), layout="constrained")
    axes = picture.subplots()
    for name, colour in (("V-DAGGER", "C0"), ("DAGGER", "C1")):
        curves = np.array([result.curves for result in results[f"{name}, β = 1.0"]])
        steps = np.arange(1, curves.shape[2] + 1)
        for part, (label, style) in enumerate((("dev", "-"), ("rebuilt-test", "--"))):
            axes.plot(steps, curves[:, part].mean(axis=0), style, color=colour, label=f"{name}, {label}")
            axes.fill_between(
                steps, curves[:, part].min(axis=0), curves[:, part].max(axis=0), color=colour, alpha=0.15
            )
    axes.set(xlabel="iteration", ylabel="F1-MULT", xticks=steps)
    axes.legend()
    picture.savefig(path, dpi=110)


def main(picture: str = "docs/iterations.png") -> None:
    corpora = [read_corpus(data(f"wmt16-en-de/{name}")) for name in ("train", "dev", "rebuilt-test")]
    results = collections.defaultdict(list)
    for seed in SEEDS:
        paper = dataclasses.replace(NAMED["paper"], seed=seed)
        train, dev, test = instances(corpora, paper)
        for name, settings in SYSTEMS.items():
            results[name].append(run(train, dev, test, dataclasses.replace(paper, **settings)))
        baseline = crf.scores(corpora, crf.PAPER, "f1_mult", seed, crf.ALL_PENALTIES)
        for name, kind in (("CRF", "plain"), ("CRF, threshold tuned on dev", "tuned")):
            results[name].append(Result(baseline[kind][0], baseline[kind][1]))
    header = ["", "dev F1-MULT", "F1-BAD", "F1-OK", "F1-MULT", "paper: BAD / OK / MULT"]
    for title, names in TABLES.items():
        print_table(title, header, (row(name, results[name]) for name in names))
    plot(results, picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
