"""Trains a tagger, from a corpus to a RUN folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import keras

from configs.tagger import TaggerConfig
from corpora.tagging import labels
from corpora.tagging.segments import Corpus
from export.signatures import LiveModel
from models.text.words import split_texts
from serving.clients.tagger import TaggerClient
from serving.evaluation import tagging
from trainers.pretrained_tagger import fitting as pretrained_fitting
from trainers.run import results
from trainers.tagger.fitting import fit
from trainers.tagging.preparation import prepare


def train_tagger(
    train: Sequence[Corpus], dev: Sequence[Corpus], config: TaggerConfig, out: Path, overwrite: bool = False
) -> dict[str, Any]:
    """Writes the RUN folder `out`, or finishes it from its last checkpoint, and returns its metrics."""
    results.begin(out, overwrite)
    learned, dev = prepare(train, dev, config)
    pooled = labels.joined(dev, split_texts)
    data = {"train": learned.fingerprint(), "dev": pooled.fingerprint()}

    def trained(work: Path | None) -> results.Trained:
        tagger: keras.Model
        if config.encoder == "pretrained":
            tagger, stage = pretrained_fitting.fit(learned, dev, config, work)
            scored = pooled.sample(config.dev_segments, config.seed)
        else:
            (tagger, stage), scored = fit(learned, pooled, config, work), pooled
        live = LiveModel(tagger)
        scores = tagging.judge_tagger(TaggerClient(live), scored).scores()
        return live, {"dev": scores, "best_iteration": stage.best_step, "iterations": stage.history}

    return results.write_run(out, config, data, overwrite, trained)
