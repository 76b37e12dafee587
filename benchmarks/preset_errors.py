"""How well a tagger finds errors of meaning, on text that the shipped one was not trained on.

usage: python -m benchmarks.preset_errors [MODEL [TABLE...]]

A TABLE is minimal_pairs, interface, ratings, critical or spans.
"""

import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from benchmarks.common import data, print_table, with_mean
from configs.limits import LIKELY_WRONG
from corpora.correlation import spearman
from corpora.splits import sample
from corpora.tagging import error_metrics
from serving import locations, opening
from serving.clients.tagger import TaggerClient
from serving.evaluation.tagging import judge_tagger
from trainers.material import assessments, interface, rated
from trainers.material.generated import mixes
from trainers.material.generated.generator import Generator

# The sizes of the samples.
PAIRS_A_KIND, STRINGS, CRITICAL_A_PAIR, RATED_A_SET = 80, 1_500, 400, 30
SYSTEMS_A_SOURCE = 6
# The preset's calibration draws its strings with seed 0.
SEED = 1

Rows = Iterator[Sequence[object]]


def alarms(tagger: TaggerClient, sources: Iterable[str], translations: Iterable[str]) -> np.ndarray:
    return np.array([r.get("error_probability", r["hter"]) for r in tagger.tag(sources, translations)])


def _told_apart(right: np.ndarray, wrong: np.ndarray) -> list[float]:
    is_wrong = np.repeat([False, True], [len(right), len(wrong)])
    shares = (wrong > right, wrong >= LIKELY_WRONG, right >= LIKELY_WRONG)
    return [error_metrics.auc(is_wrong, np.append(right, wrong)), *(float(own.mean()) for own in shares)]


def minimal_pairs(tagger: TaggerClient) -> Rows:
    pairs = pd.read_json(data("measure/demetr.jsonl"), lines=True).query("severity == 'critical'")
    # Each kind changes the same sentences, so a draw of sentences leaves fewer correct ones to score.
    sources = sample(list(pairs.source.unique()), PAIRS_A_KIND, SEED)
    pairs = pairs[pairs.source.isin(sources)]
    correct = pairs.drop_duplicates(["source", "correct"])
    correct = correct.assign(right=alarms(tagger, correct.source, correct.correct))
    pairs = pairs.merge(correct[["source", "correct", "right"]])
    pairs = pairs.assign(wrong=alarms(tagger, pairs.source, pairs.changed))
    for kind, own in (*pairs.groupby("kind"), ("all", pairs)):
        yield [kind, len(own), *_told_apart(own.right.to_numpy(), own.wrong.to_numpy())]


def interface_strings(tagger: TaggerClient) -> Rows:
    strings = interface.dev_strings()
    mix = mixes.INTERFACE._replace(kinds={"neighbour": 1}, into_english=0.0, without_english=0.0)
    twins = list(itertools.islice(Generator(strings, mix._replace(is_interface=False), SEED), STRINGS))
    right, wrong = (
        alarms(tagger, (s.source for s in side), (s.translation for s in side))
        for side in zip(*twins, strict=True)
    )
    is_short = np.array([len(correct.source.split()) <= 3 for correct, _ in twins])
    parts = {f"all, in {len(strings)} languages": is_short | True, "up to three words": is_short}
    for name, chosen in (parts | {"longer": ~is_short}).items():
        yield [name, int(chosen.sum()), *_told_apart(right[chosen], wrong[chosen])]


def ratings(tagger: TaggerClient) -> Rows:
    for pair in ("zh-en", "en-de"):
        rows = pd.read_csv(data(f"measure/wmt23-{pair}.csv"), keep_default_na=False)
        rows = rows.groupby("sentence_id").sample(SYSTEMS_A_SOURCE, random_state=SEED)
        ours = spearman(rows.score, -alarms(tagger, rows.source, rows.text))
        theirs = spearman(rows.score, rows.cometkiwi)
        yield [pair, len(rows), ours, theirs, ours / theirs]


def critical(tagger: TaggerClient) -> Rows:
    for pair in assessments.CRITICAL_PAIRS:
        scores = judge_tagger(
            tagger, assessments.critical_errors(pair, "dev").sample(CRITICAL_A_PAIR, SEED)
        ).scores()
        yield [pair, scores["auc"], scores["caught"]]


def spans(tagger: TaggerClient) -> Rows:
    corpora = rated.read_rated()["test"]
    for name, own in itertools.groupby(
        corpora, lambda corpus: "Bio-MQM" if "bio" in corpus.name else "Google"
    ):
        parts = [corpus.sample(RATED_A_SET, SEED) for corpus in own]
        pooled = parts[0].having(segment for part in parts for segment in part.segments)
        scores = judge_tagger(tagger, pooled).scores()
        yield [name, len(pooled.segments), scores["span_f1"], scores["auc"], scores["score_spearman"]]


_OF_PAIRS = ["", "pairs", "AUC", "wrong scores worse", "wrong flagged", "right flagged"]
TABLES = {
    "minimal_pairs": (minimal_pairs, _OF_PAIRS),
    "interface": (interface_strings, _OF_PAIRS),
    "ratings": (ratings, ["", "rows", "Spearman", "CometKiwi's", "ratio"]),
    "critical": (lambda tagger: with_mean(critical(tagger)), ["", "AUC", "caught at 5% false alarms"]),
    "spans": (spans, ["", "segments", "span F1", "AUC", "Spearman"]),
}


def main(model: str = locations.DEFAULT_TAGGER, *tables: str) -> None:
    tagger = opening.load(model, TaggerClient)
    for name in tables or TABLES:
        rows, header = TABLES[name]
        print_table(name, header, rows(tagger))


if __name__ == "__main__":
    main(*sys.argv[1:])
