"""Trains the small tagger: its tables, its encoder if it has one, and then V-DAGGER."""

import itertools
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

from configs.tagger import TaggerConfig
from corpora.segments import Corpus
from corpora.splits import shuffled_groups
from corpora.tagging import labels
from models.tagger import Tagger
from models.tagger.model import SEGMENT_SUMMARIES, summarise
from models.tagging.outputs import logistic
from models.text.words import split_texts, split_words
from trainers.run.stage import seed_everything
from trainers.tagger.convolutions import Cached, train_encoder
from trainers.tagger.per_word import PerWord
from trainers.tagger.tables import Tables
from trainers.tagging import calibration
from trainers.tagging.classifier import Classifier, Instances
from trainers.tagging.imitation import imitate
from trainers.tagging.preparation import LEAST_SOURCES

# What V-DAGGER's own threshold is worth, in BAD words.
_THRESHOLD_PRIOR = 5
# Worth this many segments of evidence that HTER is the mean probability of BAD.
_HTER_PRIOR = 0.3
_log = logging.getLogger("postedit")


def _sampled(train: Corpus, config: TaggerConfig) -> tuple[Corpus, Corpus]:
    """Returns whole sources of about `sample_words` words, whose features are kept, and the rest."""
    groups = shuffled_groups(train.sources, config.seed)
    words = np.cumsum(np.bincount(groups, train.word_counts))
    chosen = groups < max(np.searchsorted(words, config.sample_words, side="right"), LEAST_SOURCES)
    sample, rest = (train.having(itertools.compress(train.segments, rows)) for rows in (chosen, ~chosen))
    if rest.segments:
        _log.info("All of them are counted, and the weights are trained on %d.", len(sample.segments))
    return sample, rest


def fit(
    train: Corpus, dev_corpora: Sequence[Corpus], config: TaggerConfig, folder: Path | None = None
) -> tuple[Tagger, dict[str, Any]]:
    """Trains on labelled corpora, with checkpoints and logs in `folder` if there is one."""
    seed_everything(config.seed)
    dev = labels.joined(dev_corpora, split_texts)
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
    classifier = Classifier(tagger.head, config, train_words)
    classifier.warm_start()
    stage = imitate(classifier, train_words, dev_words, config, folder)
    if config.tune_threshold:
        shift, _ = calibration.best_shift([classifier.policy(dev_words)], config.metric)
        tagger.head.bias.assign_add(calibration.trust(dev_words.gold, _THRESHOLD_PRIOR) * shift)
    _calibrate(tagger, calibration.path_scores(classifier.policy(dev_words)), dev)
    return tagger, {"best_iteration": stage.best_step, "iterations": stage.history}


def _calibrate(tagger: Tagger, scores: np.ndarray, dev: Corpus) -> None:
    """Fits `bad_probability` to the tags of `dev`, and then `hter` to its HTER."""
    tagger.calibration.assign(calibration.fit_tags(scores[:, None], dev.gold_tags, np.array([1.0, 0.0]), 0.1))
    probability = logistic(tf.constant(scores[:, None], tf.float32), tagger.calibration)
    summaries = summarise(split_words(tf.constant(dev.translations), dev.tokenized), probability).numpy()
    hter, worded = np.array([segment.hter for segment in dev.segments]), dev.word_counts > 0
    prior = np.eye(SEGMENT_SUMMARIES + 1)[0]
    tagger.hter_fit.assign(calibration.fit_logistic(summaries[worded], hter[worded], prior, _HTER_PRIOR))
