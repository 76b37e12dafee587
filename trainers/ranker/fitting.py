"""Fits a ranker to judged pairs."""

import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import keras
import numpy as np
import pandas as pd
import tensorflow as tf
from tqdm import tqdm

from configs.ranker import RankerConfig
from corpora.ranking import rules
from corpora.ranking.trails import Sentence
from export.signatures.ranker import CHECKED_INPUTS
from models.ranker import versions
from models.ranker.description import describe
from models.ranker.model import Ranker
from models.ranker.verdicts import Judge
from models.text.hashing import text_keys
from models.text.table import Table
from trainers.ranker.judged_pairs import Pairs
from trainers.ranker.starting import Start, take_over
from trainers.run.descent import Descent
from trainers.run.stage import Stage, seed_everything

_BATCH_SENTENCES = 128
# A tagger needs far more memory, so it gets this much less at a time.
_SLOWER = 8
# A small corpus is passed over several times an epoch.
_LEAST_STEPS = 20

Described = dict[str, np.ndarray]


def describe_all(
    sentences: Sequence[Sentence], config: RankerConfig, judge: Judge | None = None
) -> Described:
    """Runs the model's own feature functions, and describes all the sentences as if they were one batch."""
    traced = tf.function(
        lambda inputs: describe(versions.from_sentences(inputs), config, config.has_rules, judge),
        [CHECKED_INPUTS],
        autograph=False,
    )
    size = _BATCH_SENTENCES // (_SLOWER if judge else 1)
    batches, steps, seen = [], 0, 0
    for start in tqdm(range(0, len(sentences), size), "features", delay=5, disable=None, leave=False):
        inputs = rules.as_checked_tensors(list(map(rules.checked, sentences[start : start + size])))
        batch = {name: values.numpy() for name, values in traced(inputs).items()}
        offsets = {"trail": steps, "first": seen, "cell": np.array([start, 0], np.int32)}
        batches.append(batch | {name: batch[name] + offset for name, offset in offsets.items()})
        steps, seen = steps + len(batch["features"]), seen + len(batch["trail"])
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def preferences(ranker: Ranker, described: Described, sentences: Sequence[Sentence]) -> list[np.ndarray]:
    """Returns what the ranker would answer [V, V] for each of the described sentences."""
    shape = tf.constant([len(sentences), max(map(len, sentences))])
    answer = ranker.outputs_for(described, shape)["preference"].numpy()
    return [padded[: len(s), : len(s)] for padded, s in zip(answer, sentences, strict=True)]


def new_ranker(described: Described, pairs: Pairs, start: Start) -> Ranker:
    """Takes the workers and the features' scales from the steps that training will see, and no others."""
    config = start.config
    judged = np.unique(pairs.first)
    seen = np.unique(described["trail"][judged][described["mask"][judged]])
    workers = np.setdiff1d(described["worker"][seen], text_keys([""]).numpy()) if config.workers else seen[:0]
    table = Table.of(workers.astype(np.int64), np.arange(1, len(workers) + 1)[:, None])
    features = np.ma.masked_invalid(described["features"][seen].astype(np.float64))
    columns = np.ma.concatenate([features, ~np.ma.getmaskarray(features)], axis=1)
    spread = columns.std(axis=0).filled(0)
    ranker = Ranker(config, features.shape[1], table, start.tagger)
    ranker.centre.assign(columns.mean(axis=0).filled(0))
    # A flag keeps its size, so that a rare one is not blown up.
    spread = np.where(spread < 1e-6, np.inf, np.where(np.arange(len(spread)) < features.shape[1], spread, 1))
    ranker.scale.assign(1 / spread)
    if start.ranker is not None:
        take_over(ranker, start.ranker)
    return ranker


def fit(
    described: Described,
    train: Pairs,
    dev: Pairs | None,
    start: Start,
    folder: Path | None = None,
    name: str = "siamese",
) -> tuple[Ranker, Stage]:
    """Trains a new ranker. A step encodes each trail of its batch once, and the head reads all the pairs."""
    config = start.config
    seed_everything(config.seed)
    ranker = new_ranker(described, train, start)
    penalty = _penalty(ranker, config)
    trails = [np.asarray(values) for values in ranker.steps(described)]
    specs = [
        [tf.TensorSpec(tensor.shape, tensor.dtype) for tensor in ranker.tower.inputs],
        tf.TensorSpec([2, None], tf.int64),
    ]

    @tf.function(input_signature=specs, autograph=False)
    def logits(steps: list[tf.Tensor], index: tf.Tensor) -> tf.Tensor:
        states = ranker.tower(steps)
        return tf.gather(ranker.head.as_first(states), index[0]) + tf.gather(
            ranker.head.as_second(states), index[1]
        )

    def loss(steps: list[tf.Tensor], index: tf.Tensor, target: tf.Tensor, weight: tf.Tensor) -> tf.Tensor:
        return tf.reduce_sum(
            weight * tf.nn.sigmoid_cross_entropy_with_logits(target, logits.python_function(steps, index))
        )

    def inputs(rows: np.ndarray) -> tuple:
        pairs = train.where(rows)
        return *_gathered(trails, pairs), pairs.target, pairs.weight

    descent = Descent(
        keras.optimizers.Adam(config.learning_rate),
        ranker.siamese.trainable_variables,
        loss,
        [*specs, *[tf.TensorSpec([None])] * 2],
        lambda: penalty() / train.weight.sum(),
    )
    state = {"siamese": ranker.siamese, "optimizer": descent.optimizer}
    stage = Stage(folder, name, config.epochs, state, ranker.siamese.trainable_variables)
    for epoch in stage.remaining():
        batches = list(_batches(train, np.random.default_rng([config.seed, epoch])))
        losses = []
        for i, rows in enumerate(batches):
            rate = config.learning_rate * (1 - (epoch - 1 + i / len(batches)) / config.epochs)
            losses.append(descent.step(rows, inputs, train.weight[rows].sum(), rate))
        scores = {"train_loss": float(np.mean(losses))}
        if dev is not None:
            scores |= _dev_scores(logits(*_gathered(trails, dev)).numpy(), dev)
        stage.record(scores, -scores["dev_loss"] if dev is not None and config.keep == "best" else epoch)
    stage.keep_best()
    return ranker, stage


def _penalty(ranker: Ranker, config: RankerConfig) -> Callable[[], tf.Tensor]:
    """A Gaussian prior, about zero or a trained start. It holds a small corpus back the most."""
    strengths = [(weight, config.l2) for weight in ranker.head.trainable_weights]
    for layer in ranker.tower.layers:
        strength = config.worker_l2 if layer.name == "workers" else config.tower_l2
        strengths += [(weight, strength) for weight in layer.trainable_weights]
    priors = [(w, 0.0 if config.start_from == "none" else w.numpy(), strength) for w, strength in strengths]
    return lambda: tf.add_n([strength * tf.nn.l2_loss(w - centre) for w, centre, strength in priors])


def _batches(pairs: Pairs, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Yields the pairs of whole sentences, as row numbers."""
    by_sentence = np.split(np.arange(len(pairs.first)), np.flatnonzero(np.diff(pairs.sentence)) + 1)
    count = math.ceil(len(by_sentence) / _BATCH_SENTENCES)
    for _ in range(math.ceil(_LEAST_STEPS / count)):
        for batch in np.array_split(rng.permutation(len(by_sentence)), count):
            yield np.concatenate([by_sentence[number] for number in batch])


def _gathered(trails: list[np.ndarray], pairs: Pairs) -> tuple[list[np.ndarray], np.ndarray]:
    """Returns the distinct trails of the pairs, cut to the longest of them, and the pairs' places [2, P]."""
    index, distinct = pd.factorize(np.concatenate([pairs.first, pairs.second]))
    depth = trails[-1][distinct].sum(axis=1).max()
    return [values[distinct, -depth:] for values in trails], index.reshape(2, -1)


def _dev_scores(logits: np.ndarray, pairs: Pairs) -> dict[str, float]:
    losses = np.logaddexp(0, logits) - pairs.target * logits
    agreement = (np.sign(logits) * np.sign(pairs.target - 0.5))[pairs.target != 0.5]
    return {
        "dev_loss": float(np.average(losses, weights=pairs.weight)),
        "dev_accuracy": float(agreement.sum() / max(len(agreement), 1) + 1) / 2,
    }
