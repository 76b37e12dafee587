"""Trains a ranker, from judged TRAILS to a RUN folder."""

import itertools
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from configs.errors import UserError
from configs.ranker import RankerConfig
from corpora import trained_on
from corpora.ranking.judgements import judgement_counts
from corpora.ranking.trails import Sentence, Trails, texts_of
from corpora.splits import held_out
from export.signatures import LiveModel
from models.ranker.verdicts import judge_with
from serving.clients.ranker import RankerClient
from serving.evaluation import ranking
from trainers.ranker import fitting, starting
from trainers.ranker.judged_pairs import judged_pairs
from trainers.run import results
from trainers.run.start_rows import rows_of_start

_log = logging.getLogger("postedit")


def train_ranker(
    trails: Trails,
    dev: Trails | None,
    config: RankerConfig,
    out: Path,
    overwrite: bool = False,
    files: results.Files | None = None,
) -> dict[str, Any]:
    """Writes the RUN folder `out`, or finishes it from its last checkpoint, and returns its metrics."""
    results.begin(out, overwrite)
    sentences = _judged(trails)
    if dev is None:
        hidden = _held_out(trails, sentences, config)
    else:
        unseen = _unseen(dev, sentences)
        hidden = np.repeat([False, True], [len(sentences), len(unseen)])
        sentences += unseen
    data = {"train": trails.fingerprint()} | ({} if dev is None else {"dev": dev.fingerprint()})
    start = starting.start_of(config)

    def trained(work: Path | None) -> results.Trained:
        described = fitting.describe_all(sentences, start.config, start.tagger and judge_with(start.tagger))
        pairs = judged_pairs(sentences)
        in_dev = hidden[pairs.sentence]
        ranker, stage = fitting.fit(described, pairs.where(~in_dev), pairs.where(in_dev), start, work)
        live = LiveModel(ranker)
        judged = ranking.judge_ranker(RankerClient(live), list(itertools.compress(sentences, hidden)))
        refit = config.keep == "refit" and dev is None
        if refit:
            live = LiveModel(fitting.fit(described, pairs, None, start, work, "refit")[0])
        metrics = {"dev": judged.scores() | judged.sizes(), "refitted": refit, "best_epoch": stage.best_step}
        learned = sentences if refit else itertools.compress(sentences, ~hidden)
        rows = np.union1d(trained_on.hashes(texts_of(learned)), rows_of_start(config.start_from))
        return results.Trained(live, metrics | {"epochs": stage.history}, rows)

    return results.write_run(out, start.config, data, overwrite, trained, files)


def split_keys(sentences: Sequence[Sentence], split_by: str) -> list[str]:
    """Sentences with the same key stay on one side of every split."""
    return [s.document if split_by == "document" else " ".join(s.source.split()) for s in sentences]


def _judged(trails: Trails) -> list[Sentence]:
    sentences = [sentence for sentence in trails.sentences if judgement_counts(sentence).any()]
    if not sentences:
        raise UserError(f"{trails.name}: {ranking.NO_JUDGEMENTS}")
    return sentences


def _unseen(dev: Trails, learned: Sequence[Sentence]) -> Sequence[Sentence]:
    judged = ranking.JudgedTrails(_judged(dev), dev.name)
    unseen = judged.without(trained_on.hashes(texts_of(learned)))
    if not unseen:
        raise UserError(
            f"{dev.name}: has no sentence that is not trained on, so it can tell nothing. Leave --dev out."
        )
    if left_out := len(judged) - len(unseen):
        _log.warning(
            "%s: left out %d of %d dev sentences, which are trained on.", dev.name, left_out, len(judged)
        )
    return unseen.sentences


def _held_out(trails: Trails, sentences: Sequence[Sentence], config: RankerConfig) -> np.ndarray:
    keys = split_keys(sentences, config.split_by)
    if len(set(keys)) < 2:
        column = "document_id" if config.split_by == "document" else "source"
        raise UserError(
            f"{trails.name}: all judged versions have the same {column}, so none can be held out. "
            "Judge more sentences, or give --dev."
        )
    return held_out(keys, config.held_out, config.seed)
