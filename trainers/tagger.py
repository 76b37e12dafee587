"""Trains a tagger, from a corpus to a RUN folder."""

import itertools
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np

from configs.errors import UserError
from configs.tagger import TaggerConfig
from corpora import labels
from corpora.segments import Corpus, held_out, shuffled_groups
from export.signatures import LiveModel
from models.tagger import Tagger
from models.words import split_texts
from serving import evaluation
from serving.tagger import TaggerClient
from trainers import calibration, pretrained_tagger, results
from trainers.classifier import Classifier, Instances
from trainers.encoder import Cached, train_encoder
from trainers.imitation import imitate
from trainers.per_word import PerWord
from trainers.stage import Stage, seed_everything
from trainers.tables import Tables

LEAST_SOURCES = 10
_MOST_HELD_OUT = 10_000
_log = logging.getLogger("postedit")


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
            tagger, stage = pretrained_tagger.fit(learned, dev, config, work)
            scored = pooled.sample(config.dev_segments, config.seed)
        else:
            (tagger, stage), scored = fit(learned, pooled, config, work), pooled
        live = LiveModel(tagger)
        scores = evaluation.judge_tagger(TaggerClient(live), scored).scores()
        return live, {"dev": scores, "best_iteration": stage.best_step, "iterations": stage.history}

    return results.write_run(out, config, data, overwrite, trained)


def prepare(
    train: Sequence[Corpus], dev: Sequence[Corpus], config: TaggerConfig
) -> tuple[Corpus, list[Corpus]]:
    """Labels the corpora, and joins those of `train`.

    Without `dev`, it holds out all the segments of some sources. Each corpus's share is a dev corpus.
    """
    train = [labels.labelled(c, split_texts, ignore_case=config.ignore_case, with_hter=False) for c in train]
    train = [corpus.having(segment for segment in corpus.segments if segment.tags) for corpus in train]
    sources = [source for corpus in train for source in corpus.sources]
    name = ", ".join(corpus.name for corpus in train)
    if (count := len(set(sources))) < LEAST_SOURCES:
        raise UserError(
            f"{name}: only {count} different sources have a labelled translation. Training needs "
            f"{LEAST_SOURCES}, and a few hundred to be of use."
        )
    if not dev:
        share = min(config.held_out, _MOST_HELD_OUT / count)
        hidden = set(itertools.compress(sources, held_out(sources, share, config.seed)))
        dev = [
            part for c in train if (part := c.having(s for s in c.segments if s.source in hidden)).segments
        ]
        train = [c.having(s for s in c.segments if s.source not in hidden) for c in train]
    dev = [labels.labelled(corpus, split_texts, ignore_case=config.ignore_case) for corpus in dev]
    if empty := next((corpus for corpus in dev if not len(corpus.gold_tags)), None):
        raise UserError(f"{empty.name}: every translation is empty. Give --dev a corpus with words to tag.")
    learned = labels.joined(train, split_texts)
    if np.ptp(learned.gold_tags) == 0:
        raise UserError(f"{name}: all words have the same tag. Check that the post-edits are the right ones.")
    return learned, dev


def _sampled(train: Corpus, config: TaggerConfig) -> tuple[Corpus, Corpus]:
    """Returns whole sources of about `sample_words` words, whose features are kept, and the rest."""
    groups = shuffled_groups(train.sources, config.seed)
    words = np.cumsum(np.bincount(groups, train.word_counts))
    chosen = groups < max(np.searchsorted(words, config.sample_words, side="right"), LEAST_SOURCES)
    sample, rest = (train.having(itertools.compress(train.segments, rows)) for rows in (chosen, ~chosen))
    if rest.segments:
        _log.info("All of them are counted, and the weights are trained on %d.", len(sample.segments))
    return sample, rest


def fit(train: Corpus, dev: Corpus, config: TaggerConfig, folder: Path | None = None) -> tuple[Tagger, Stage]:
    """Trains on labelled corpora, with checkpoints and logs in `folder` if there is one."""
    seed_everything(config.seed)
    _log.info("Learning alignment, n-grams and word classes from %d segments.", len(train.segments))
    train, rest = _sampled(train, config)
    tables = Tables(train, config, rest)
    tagger = Tagger(config, tables.layers)
    inputs = [tables.out_of_fold(tagger.word_inputs), PerWord(tagger.word_inputs, dev.tokenized)(dev)]
    del tables
    cached = [
        Cached(i, corpus.gold_tags, corpus.word_counts)
        for i, corpus in zip(inputs, (train, dev), strict=True)
    ]
    if tagger.encoder is None:
        features = tuple(corpus.inputs["indicators"] for corpus in cached)
    else:
        features = train_encoder(tagger.encoder, cached[0], cached[1], config, folder)
    train_words, dev_words = (Instances(f, c.gold, c.lengths) for f, c in zip(features, cached, strict=True))
    if config.warm_start and tagger.encoder is not None:
        tagger.head.observed.assign(np.eye(train_words.features.shape[1])[0])
    classifier = Classifier(tagger.head, config, train_words)
    stage = imitate(classifier, train_words, dev_words, config, folder)
    # On a dev set with no BAD word, the best threshold would be one that nothing reaches.
    if config.tune_threshold and np.ptp(dev_words.gold):
        tagger.head.bias.assign_add(calibration.best_shift(classifier.policy(dev_words), config.metric))
    calibration.calibrate(tagger, classifier.policy(dev_words), dev)
    return tagger, stage
