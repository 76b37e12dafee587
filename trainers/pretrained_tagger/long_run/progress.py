"""The dev figures that the long recipe logs, from the heads' logits before any calibration."""

import dataclasses
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.special

from corpora.correlation import spearman
from corpora.segments import Corpus, Segment
from corpora.splits import sample
from corpora.tagging import error_metrics, labels
from corpora.tagging.public import mlqe_pe
from models.pretrained_tagger.error_heads import MAJOR
from models.text.words import split_texts
from trainers.material import assessments, projects
from trainers.material.sources import fetch
from trainers.pretrained_tagger.encoding import Encoder
from trainers.pretrained_tagger.long_run.real_strings import RealStrings
from trainers.pretrained_tagger.preset import WRONG_STRINGS

_SEED = 0
_MINIMAL_PAIRS, _RATINGS_A_PAIR, _POST_EDITS_A_PAIR, _UNEDITED = 300, 200, 40, 80


class Progress:
    def __init__(self, pairs: Sequence[str], folder: Path) -> None:
        strings, rng = RealStrings(projects.DEV, folder), random.Random(_SEED)
        cases = [case._replace(segments=case.segments[1:]) for case in strings.errors]
        cases += strings.shipped(round(len(cases) * (1 / WRONG_STRINGS - 1)), rng)
        alone = [segment for case in cases for segment in case.segments]
        self.strings = _tokenized([dataclasses.replace(s, post_edit=None, errors=None) for s in alone])
        self._verdicts = {
            "strings_auc": self.strings,
            "in_context_auc": _tokenized([s for case in cases for s in case.within(case.context(rng))]),
            "demetr_auc": _tokenized(_minimal_pairs()),
        }
        self._ratings = {f"wmt23_{pair}": _tokenized(_ratings(pair)) for pair in ("en-de", "zh-en")}
        edited = (
            mlqe_pe.read_public(f"mlqe-pe/{pair}/dev").sample(_POST_EDITS_A_PAIR, _SEED) for pair in pairs
        )
        self._post_edits = labels.joined(list(edited), split_texts)
        # Machine translations into languages that have no post-edits.
        self._unedited = {
            f"bad_share_{pair}": _tokenized(
                assessments.critical_errors(pair, "dev").sample(_UNEDITED, _SEED).segments
            )
            for pair in ("en-cs", "en-ja")
        }

    def figures(self, encode: Encoder) -> dict[str, float]:
        found = {}
        for name, corpus in self._verdicts.items():
            is_wrong = np.array([segment.wrong == 1 for segment in corpus.segments])
            found[name] = error_metrics.auc(is_wrong, encode(corpus.segments)["errors"][:, MAJOR])
        for name, corpus in self._ratings.items():
            scores = np.array([segment.score for segment in corpus.segments])
            found[name] = spearman(scores, -encode(corpus.segments)["errors"][:, MAJOR])
        words = encode(self._post_edits.segments)["word"][:, 0]
        found["words_auc"] = error_metrics.auc(self._post_edits.gold_tags == 1, words)
        for name, corpus in self._unedited.items():
            found[name] = float(scipy.special.expit(encode(corpus.segments)["word"][:, 0]).mean())
        return found


def _tokenized(segments: Sequence[Segment]) -> Corpus:
    return labels.tokenized(Corpus("dev", segments, False), split_texts)


def _minimal_pairs() -> list[Segment]:
    rows = pd.read_json(fetch("measure/demetr.jsonl"), lines=True).query("severity == 'critical'")
    segments = []
    for row in sample(list(rows.itertuples()), _MINIMAL_PAIRS, _SEED):
        segments.append(Segment("right", row.source, row.correct, wrong=0.0))
        segments.append(Segment("wrong", row.source, row.changed, wrong=1.0))
    return segments


def _ratings(pair: str) -> list[Segment]:
    rows = pd.read_csv(fetch(f"measure/wmt23-{pair}.csv"), keep_default_na=False)
    chosen = sample(list(rows.itertuples()), _RATINGS_A_PAIR, _SEED)
    return [Segment(pair, row.source, row.text, score=row.score) for row in chosen]
