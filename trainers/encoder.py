"""Trains the tagger's encoder on the gold tags, and caches its outputs for V-DAGGER."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from configs.tagger import TaggerConfig
from corpora.batching import batches_by_size
from trainers.per_word import Arrays, padded_index
from trainers.stage import Stage

_BATCH_WORDS = 1400
_LEAST_BATCHES = 24


class Cached(NamedTuple):
    """A labelled corpus of N words with the inputs that `Tagger.word_inputs` gave for it."""

    inputs: Arrays
    gold: np.ndarray
    lengths: np.ndarray


def train_encoder(
    encoder: keras.Model, train: Cached, dev: Cached, config: TaggerConfig, folder: Path | None
) -> tuple[np.ndarray, np.ndarray]:
    """Keeps the epoch with the lowest dev loss, and returns its outputs [N, F] for train and for dev.

    That is also what keeps it from memorising: V-DAGGER needs roll-ins about as wrong as on new text.
    """
    encoder.get_layer("preparation").adapt(train.inputs["ids"], train.inputs["numbers"], config.embed_from)
    budget = min(_BATCH_WORDS, math.ceil(len(train.gold) / _LEAST_BATCHES))
    optimizer = keras.optimizers.Adam(config.encoder_learning_rate)
    optimizer.build(encoder.trainable_variables)
    specs = {name: tf.TensorSpec(tensor.shape, tensor.dtype) for name, tensor in encoder.input.items()}
    encode = tf.function(lambda inputs: encoder(inputs, training=False), [specs], autograph=False)

    @tf.function(
        input_signature=[specs, tf.TensorSpec([None, None], tf.int8), tf.TensorSpec([])], autograph=False
    )
    def step(inputs: dict[str, tf.Tensor], gold: tf.Tensor, rate: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            logits = encoder(inputs, training=True)[..., 0]
            losses = tf.nn.sigmoid_cross_entropy_with_logits(tf.cast(gold, tf.float32), logits)
            loss = tf.reduce_sum(tf.where(inputs["mask"], losses, 0.0))
        optimizer.learning_rate.assign(rate)
        optimizer.apply(
            [tf.convert_to_tensor(g) / budget for g in tape.gradient(loss, encoder.trainable_variables)]
        )
        return loss

    def outputs(corpus: Cached) -> np.ndarray:
        result = np.zeros((len(corpus.gold), encoder.output.shape[-1]), np.float32)
        for index, inputs in _padded(corpus, list(batches_by_size(corpus.lengths, 8 * _BATCH_WORDS, 1024))):
            result[index[inputs["mask"]]] = encode(inputs).numpy()[inputs["mask"]]
        return result

    state = [*encoder.variables, *optimizer.variables]
    stage = Stage(folder, "encoder", config.encoder_epochs, state, encoder.trainable_variables)
    for epoch in stage.remaining():
        rng = np.random.default_rng([config.seed, epoch])
        # The noise mixes segments of nearly the same length differently in each epoch.
        batches = list(batches_by_size(train.lengths + 3 * rng.random(len(train.lengths)), budget, 1024))
        total = 0.0
        for i, (index, inputs) in enumerate(
            _padded(train, [batches[i] for i in rng.permutation(len(batches))])
        ):
            done = (epoch - 1 + i / len(batches)) / config.encoder_epochs
            total += step(
                inputs, train.gold[index], np.float32(config.encoder_learning_rate * (1 - done))
            ).numpy()
        logits = outputs(dev)[:, 0]
        dev_loss = float(np.mean(np.logaddexp(0, logits) - dev.gold * logits))
        stage.record({"train_loss": float(total / len(train.gold)), "dev_loss": dev_loss}, -dev_loss)
    stage.keep_best()
    return outputs(train), outputs(dev)


def _padded(corpus: Cached, batches: list[np.ndarray]) -> Iterator[tuple[np.ndarray, Arrays]]:
    starts = np.cumsum(corpus.lengths) - corpus.lengths
    for rows in batches:
        index, mask = padded_index(corpus.lengths, rows, starts)
        if mask.any():
            yield index, {"mask": mask} | {name: corpus.inputs[name][index] for name in ("ids", "numbers")}
