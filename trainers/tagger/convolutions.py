"""Trains the tagger's encoder on the gold tags, and caches its outputs for V-DAGGER."""

import math
from pathlib import Path
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from configs.tagger import TaggerConfig
from corpora.batching import batches_by_size, padded_index
from models.tagger.convolutions import INPUTS, WIDTH, ConvolutionalEncoder
from trainers.run.descent import Descent
from trainers.run.stage import Stage
from trainers.tagger.per_word import Arrays

_BATCH_WORDS = 1400
_LEAST_BATCHES = 24


class Cached(NamedTuple):
    """A labelled corpus of N words with the inputs that `Tagger.word_inputs` gave for it."""

    inputs: Arrays
    gold: np.ndarray
    lengths: np.ndarray

    @property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.lengths) - self.lengths


def train_encoder(
    encoder: ConvolutionalEncoder, train: Cached, dev: Cached, config: TaggerConfig, folder: Path | None
) -> tuple[np.ndarray, np.ndarray]:
    """Keeps the epoch with the lowest dev loss, and returns its outputs [N, F] for train and for dev.

    That is also what keeps it from memorising: V-DAGGER needs roll-ins about as wrong as on new text.
    """
    encoder.adapt(train.inputs["ids"], train.inputs["numbers"], config.embed_from)
    budget = min(_BATCH_WORDS, math.ceil(len(train.gold) / _LEAST_BATCHES))
    encode = tf.function(lambda inputs: encoder(**inputs, training=False), [INPUTS], autograph=False)

    def loss(inputs: dict[str, tf.Tensor], gold: tf.Tensor) -> tf.Tensor:
        logits = encoder(**inputs, training=True)[:, 0]
        return tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(tf.cast(gold, tf.float32), logits))

    starts = train.starts

    def labelled(rows: np.ndarray) -> tuple[Arrays, np.ndarray]:
        index, inputs = _batch(train, rows, starts)
        return inputs, train.gold[index]

    def outputs(corpus: Cached) -> np.ndarray:
        result, starts = np.zeros((len(corpus.gold), WIDTH), np.float32), corpus.starts
        for rows in batches_by_size(corpus.lengths, 8 * _BATCH_WORDS, 1024):
            index, inputs = _batch(corpus, rows, starts)
            result[index] = encode(inputs).numpy()
        return result

    optimizer = keras.optimizers.Adam(config.encoder_learning_rate)
    descent = Descent(optimizer, encoder.trainable_variables, loss, [INPUTS, tf.TensorSpec([None], tf.int8)])
    state = {"encoder": encoder, "optimizer": optimizer}
    stage = Stage(folder, "encoder", config.encoder_epochs, state, encoder.trainable_variables)
    for epoch in stage.remaining():
        rng = np.random.default_rng([config.seed, epoch])
        # The noise mixes segments of nearly the same length differently in each epoch.
        batches = list(batches_by_size(train.lengths + 3 * rng.random(len(train.lengths)), budget, 1024))
        total = 0.0
        for i, batch in enumerate(rng.permutation(len(batches))):
            done = (epoch - 1 + i / len(batches)) / config.encoder_epochs
            total += budget * descent.step(
                batches[batch], labelled, budget, config.encoder_learning_rate * (1 - done)
            )
        logits = outputs(dev)[:, 0]
        dev_loss = float(np.mean(np.logaddexp(0, logits) - dev.gold * logits))
        stage.record({"train_loss": total / len(train.gold), "dev_loss": dev_loss}, -dev_loss)
    stage.keep_best()
    return outputs(train), outputs(dev)


def _batch(corpus: Cached, rows: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, Arrays]:
    """Returns where the words of the segments `rows` are in the corpus, and the encoder's inputs for them."""
    padded, mask = padded_index(corpus.lengths, rows, starts)
    index, row = padded[mask], mask.nonzero()[0].astype(np.int32)
    return index, {"row": row} | {name: corpus.inputs[name][index] for name in ("ids", "numbers")}
