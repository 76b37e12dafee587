"""Trains the small tagger: its tables, its encoder if it has one, and then V-DAGGER."""

import itertools
import logging
from pathlib import Path

import numpy as np

from configs.tagger import TaggerConfig
from corpora.splits import shuffled_groups
from corpora.tagging.segments import Corpus
from models.tagger import Tagger
from trainers.run.stage import Stage, seed_everything
from trainers.tagger.convolutions import Cached, train_encoder
from trainers.tagger.per_word import PerWord
from trainers.tagger.tables import Tables
from trainers.tagging import calibration
from trainers.tagging.classifier import Classifier, Instances
from trainers.tagging.imitation import imitate
from trainers.tagging.preparation import LEAST_SOURCES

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
