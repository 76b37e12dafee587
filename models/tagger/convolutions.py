"""The small convolutional encoder of the default tagger."""

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops

from configs.tagger import TaggerConfig
from models.tagger.word_features import EMBEDDED, ID_BITS, NUMBERS

WIDTH = 17
_EMBEDDING_ROWS = 4096
_DILATIONS = (1, 2, 4)


class Preparation(layers.Layer):
    """Standardises the numbers, and gives an embedding row to common ids only; the rest share row 0.

    What is known of a rare word comes from the tables, which leave a segment's own counts out. An
    embedding of it would only memorise the training set.
    """

    def __init__(self, **kwargs: object) -> None:
        super().__init__(**kwargs)
        self.rows = self.add_weight((2**ID_BITS,), "zeros", "int32", trainable=False, name="rows")
        self.centre = self.add_weight((NUMBERS,), "zeros", trainable=False, name="centre")
        self.scale = self.add_weight((NUMBERS,), "ones", trainable=False, name="scale")
        self.built = True

    def adapt(self, ids: np.ndarray, numbers: np.ndarray, least_count: int) -> None:
        counts = np.bincount(ids.ravel(), minlength=2**ID_BITS)
        rank = np.argsort(np.argsort(-counts, kind="stable")) + 1
        self.rows.assign(np.where((counts >= least_count) & (rank < _EMBEDDING_ROWS), rank, 0))
        sample = numbers[:: len(numbers) // 200_000 + 1]
        self.centre.assign(sample.mean(axis=0, dtype=np.float64))
        self.scale.assign(0.5 / (sample.std(axis=0, dtype=np.float64) + 0.05))

    def call(self, ids: tf.Tensor, numbers: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        return tf.gather(self.rows.value, ids), (numbers - self.centre) * self.scale


def convolutional_encoder(config: TaggerConfig) -> keras.Model:
    """Maps `ids`, `numbers` and `mask`, each [B, W, ...], to [B, W, WIDTH].

    The first output is the logit that the word is BAD, and the others are the layer below it.
    """
    inputs = {
        "ids": keras.Input((None, len(EMBEDDED), len(EMBEDDED[0])), dtype="int32", name="ids"),
        "numbers": keras.Input((None, NUMBERS), name="numbers"),
        "mask": keras.Input((None,), dtype="bool", name="mask"),
    }
    rows, numbers = Preparation(name="preparation")(inputs["ids"], inputs["numbers"])
    embedded = ops.sum(layers.Embedding(_EMBEDDING_ROWS, config.embedding_size)(rows), axis=3)
    embedded = layers.Reshape((-1, len(EMBEDDED) * config.embedding_size))(embedded)
    words = layers.Concatenate()([layers.Dropout(config.dropout)(embedded), numbers])
    words = layers.Dropout(config.dropout / 2)(layers.Dense(2 * config.units, "relu")(words))
    real = ops.expand_dims(ops.cast(inputs["mask"], "float32"), -1)
    context = layers.Dense(config.units)(words) * real
    for dilation in _DILATIONS:
        convolved = layers.Conv1D(config.units, 3, padding="same", dilation_rate=dilation, activation="relu")(
            context
        )
        context = (context + layers.Dropout(config.dropout / 2)(convolved)) * real
    segment = ops.sum(context, axis=1, keepdims=True) / (ops.sum(real, axis=1, keepdims=True) + 1)
    hidden = layers.Dense(WIDTH - 1)(layers.Concatenate()([words, context]))
    hidden = ops.tanh(hidden + layers.Dense(WIDTH - 1, use_bias=False)(segment))
    return keras.Model(inputs, layers.Concatenate()([layers.Dense(1)(hidden), hidden]), name="encoder")
