"""Trains either tagger, from corpora to a RUN folder."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np

from configs.tagger import TaggerConfig
from corpora import trained_on
from corpora.segments import Corpus
from corpora.tagging import labels
from export.signatures import LiveModel
from models.text.words import split_texts
from serving.clients.tagger import TaggerClient
from serving.evaluation.tagging import judge_tagger
from trainers import pretrained_tagger, tagger
from trainers.run import results
from trainers.run.start_rows import rows_of_start
from trainers.tagging.preparation import prepare

Fit = Callable[[Corpus, Sequence[Corpus], TaggerConfig, Path | None], tuple[keras.Model, Mapping[str, Any]]]
# The config's `encoder`, to what trains such a tagger.
FITS: dict[str, Fit] = {"none": tagger.fit, "convolutional": tagger.fit, "pretrained": pretrained_tagger.fit}


def train_tagger(
    train: Sequence[Corpus],
    dev: Sequence[Corpus],
    config: TaggerConfig,
    out: Path,
    overwrite: bool = False,
    files: results.Files | None = None,
) -> dict[str, Any]:
    """Writes the RUN folder `out`, or finishes it from its last checkpoint, and returns its metrics."""
    results.begin(out, overwrite)
    known = trained_on.hashes([])
    if config.encoder == "pretrained":
        config = pretrained_tagger.resolved(config)
        known = rows_of_start(config.start_from)
    learned, dev = prepare(train, dev, config, known)
    pooled = labels.joined(dev, split_texts)
    data = {"train": learned.fingerprint(), "dev": pooled.fingerprint()}

    def trained(work: Path | None) -> results.Trained:
        model, metrics = FITS[config.encoder](learned, dev, config, work)
        scored = pooled.sample(config.dev_segments, config.seed) if config.encoder == "pretrained" else pooled
        live = LiveModel(model)
        scores = judge_tagger(TaggerClient(live), scored).scores()
        return results.Trained(
            live, {"dev": scores, **metrics}, np.append(known, trained_on.hashes(learned.texts))
        )

    return results.write_run(out, config, data, overwrite, trained, files)
