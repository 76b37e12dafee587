"""Fits a ranker to judged pairs."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from configs.ranker import RankerConfig
from corpora.ranking.trails import Sentence, as_tensors
from export.signatures.ranker import INPUTS
from models.ranker import versions
from models.ranker.model import Ranker, describe
from models.text.hashing import text_keys
from models.text.table import Table
from trainers.ranker.judged_pairs import Pairs
from trainers.run.descent import Descent
from trainers.run.stage import Stage, seed_everything

_BATCH_SENTENCES = 128
# A small corpus is passed over several times an epoch.
_LEAST_STEPS = 20

Described = dict[str, np.ndarray]


def describe_all(
    sentences: Sequence[Sentence], config: RankerConfig, tagger: keras.Model | None = None
) -> Described:
    """Runs the model's own feature functions, and returns a row for each version of each sentence."""
    traced = tf.function(
        lambda inputs: describe(versions.from_sentences(inputs), config, tagger),
        [INPUTS],
        autograph=False,
    )
    batches, offset = [], 0
    for start in range(0, len(sentences), _BATCH_SENTENCES):
        batch = {
            k: v.numpy() for k, v in traced(as_tensors(sentences[start : start + _BATCH_SENTENCES])).items()
        }
        batches.append(batch | {"trail": batch["trail"] + offset})
        offset += len(batch["trail"])
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def new_ranker(
    described: Described, pairs: Pairs, config: RankerConfig, tagger: keras.Model | None = None
) -> Ranker:
    """Takes the workers and the features' scales from the steps that training will see, and no others."""
    judged = np.unique(pairs.first)
    seen = np.unique(described["trail"][judged][described["mask"][judged]])
    workers = np.setdiff1d(described["worker"][seen], text_keys([""]).numpy()) if config.workers else seen[:0]
    table = Table.of(workers.astype(np.int64), np.arange(1, len(workers) + 1)[:, None])
    features = np.ma.masked_invalid(described["features"][seen].astype(np.float64))
    columns = np.ma.concatenate([features, ~np.ma.getmaskarray(features)], axis=1)
    spread = columns.std(axis=0).filled(0)
    ranker = Ranker(config, features.shape[1], table, tagger)
    ranker.centre.assign(columns.mean(axis=0).filled(0))
    # A flag keeps its size, so that a rare one is not blown up.
    spread = np.where(spread < 1e-6, np.inf, np.where(np.arange(len(spread)) < features.shape[1], spread, 1))
    ranker.scale.assign(1 / spread)
    return ranker


def fit(
    described: Described,
    train: Pairs,
    dev: Pairs | None,
    config: RankerConfig,
    folder: Path | None = None,
    name: str = "siamese",
    tagger: keras.Model | None = None,
) -> tuple[Ranker, Stage]:
    """Trains a new ranker. A step encodes each trail of its batch once, and the head reads all the pairs."""
    seed_everything(config.seed)
    ranker = new_ranker(described, train, config, tagger)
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
        ranker.trainable_variables,
        loss,
        [*specs, *[tf.TensorSpec([None])] * 2],
        lambda: _penalty(ranker, config) / train.weight.sum(),
    )
    state = {"siamese": ranker.siamese, "optimizer": descent.optimizer}
    stage = Stage(folder, name, config.epochs, state, ranker.trainable_variables)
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


def _penalty(ranker: Ranker, config: RankerConfig) -> tf.Tensor:
    """A Gaussian prior. It does not grow with the corpus, so it holds a small one back the most."""
    strengths = [(weight, config.l2) for weight in ranker.head.trainable_weights]
    for layer in ranker.tower.layers:
        strength = config.worker_l2 if layer.name == "workers" else config.tower_l2
        strengths += [(weight, strength) for weight in layer.trainable_weights]
    return tf.add_n([strength * tf.nn.l2_loss(weight) for weight, strength in strengths])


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
