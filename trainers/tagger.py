"""Trains a tagger, from a corpus to a RUN folder."""

import itertools
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from configs.errors import UserError
from configs.tagger import TaggerConfig
from corpora import labels, word_metrics
from corpora.segments import Corpus, held_out
from export.signatures import LiveModel
from models.tagger import Tagger
from models.words import split_texts
from serving import evaluation
from serving.tagger import TaggerClient
from trainers import calibration, results, run_folder
from trainers.classifier import Classifier, Examples, Instances
from trainers.encoder import Cached, train_encoder
from trainers.imitation import v_dagger
from trainers.per_word import PerWord
from trainers.rollouts import roll_in
from trainers.stage import Stage, seed_everything
from trainers.tables import Tables

LEAST_SOURCES = 10
_log = logging.getLogger("postedit")


def train_tagger(
    train: Corpus, dev: Corpus | None, config: TaggerConfig, out: Path, overwrite: bool = False
) -> dict[str, Any]:
    """Writes the RUN folder `out`, or finishes it from its last checkpoint, and returns its metrics."""
    run_folder.check_free(out, overwrite)
    train, dev = prepare(train, dev, config)
    data = {"train": train.fingerprint(), "dev": dev.fingerprint()}
    with run_folder.writing(out, config, data, overwrite) as work:
        tagger, stage = fit(train, dev, config, work)
        live = LiveModel(tagger)
        scores = evaluation.judge_tagger(TaggerClient(live), dev).scores()
        metrics = {"dev": scores, "best_iteration": stage.best_step, "iterations": stage.history}
        return results.write(work, live, metrics, data)


def prepare(train: Corpus, dev: Corpus | None, config: TaggerConfig) -> tuple[Corpus, Corpus]:
    """Labels both corpora. Without `dev`, it holds out all the segments of some sources of `train`."""
    train = labels.labelled(train, split_texts, ignore_case=config.ignore_case, with_hter=False)
    train = train.having(segment for segment in train.segments if segment.tags)
    if (sources := len(set(train.sources))) < LEAST_SOURCES:
        raise UserError(
            f"{train.name}: only {sources} different sources have a labelled translation. Training needs "
            f"{LEAST_SOURCES}, and a few hundred to be of use."
        )
    if dev is None:
        hidden = held_out(train.sources, config.held_out, config.seed)
        train, dev = (train.having(itertools.compress(train.segments, rows)) for rows in (~hidden, hidden))
    dev = labels.labelled(dev, split_texts, ignore_case=config.ignore_case)
    if not len(dev.gold_tags):
        raise UserError(f"{dev.name}: every translation is empty. Give --dev a corpus with words to tag.")
    if np.ptp(train.gold_tags) == 0:
        raise UserError(
            f"{train.name}: all words have the same tag. Check that the post-edits are the right ones."
        )
    return train, dev


def fit(train: Corpus, dev: Corpus, config: TaggerConfig, folder: Path | None = None) -> tuple[Tagger, Stage]:
    """Trains on labelled corpora, with checkpoints and logs in `folder` if there is one."""
    seed_everything(config.seed)
    _log.info("Learning alignment, n-grams and word classes from %d segments.", len(train.segments))
    tables = Tables(train, config)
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


def imitate(
    classifier: Classifier,
    train: Instances,
    dev: Instances,
    config: TaggerConfig,
    folder: Path | None = None,
    after_iteration: Callable[[], object] = lambda: None,
) -> Stage:
    """Runs V-DAGGER, and leaves the classifier as it was after the iteration that did best on dev."""
    stage = Stage(folder, "v-dagger", config.iterations, classifier.variables, classifier.head.variables)
    examples = list(map(Examples, stage.arrays[::2], stage.arrays[1::2]))
    for _ in v_dagger(train, classifier, config, examples):
        scores = word_metrics.tag_scores(dev.gold, roll_in(classifier.policy(dev)).tags)
        stage.record(scores, scores[config.metric], [array for example in examples for array in example])
        after_iteration()
    stage.keep_best()
    return stage
