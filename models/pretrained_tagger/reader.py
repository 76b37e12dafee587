"""Reads each piece beside its best match on the other side."""

from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from models.pretrained_tagger.dense import dense
from models.pretrained_tagger.pieces import Pieces
from models.pretrained_tagger.windows import Chunk
from models.text.words import Words

READING_WIDTH = 256
# Multiplies cosines, so that a piece attends to its one or two best matches.
_SHARPNESS = 20.0


class Side(NamedTuple):
    """The translations of a batch, or its sources, once they have been read."""

    words: Words
    pieces: Pieces
    readings: tf.Tensor  # [P, READING_WIDTH]

    def mean(self) -> tf.Tensor:
        return tf.math.unsorted_segment_mean(self.readings, self.pieces.row, tf.size(self.pieces.lengths))


class Reader(keras.layers.Layer):
    """Reads each piece's state beside its best match on the other side.

    A multilingual encoder aligns words before any adaptation, so this gives training a head start.
    """

    def __init__(self, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.centre = self.add_weight((width,), "zeros", trainable=False, name="centre")
        self.scale = self.add_weight((width,), "ones", trainable=False, name="scale")
        self.from_states = dense(2 * width, READING_WIDTH)
        self.from_match = dense(4, READING_WIDTH, use_bias=False)
        self.built = True

    def adapt(self, states: np.ndarray) -> None:
        """A few of an encoder's dimensions are far larger than the rest, and would decide every cosine."""
        self.centre.assign(states.mean(axis=0))
        self.scale.assign(1 / (states.std(axis=0) + 1e-3))

    def call(self, states: tf.Tensor, chunk: Chunk) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the readings [B, L, READING_WIDTH], and each piece's best match [B, L] or else -1."""
        unit = tf.math.l2_normalize((states - self.centre.value) * self.scale.value, axis=-1)
        across = chunk.side[:, :, None] * chunk.side[:, None, :] < 0
        cosine = tf.where(across, tf.matmul(unit, unit, transpose_b=True), -1.0)
        attention = tf.where(across, tf.nn.softmax(tf.where(across, _SHARPNESS * cosine, -1e9)), 0.0)
        same = chunk.ids[:, :, None] == chunk.ids[:, None, :]
        match = [
            4 * tf.maximum(tf.reduce_max(cosine, axis=-1), 0.0) - 2,
            2 * tf.reduce_sum(attention * tf.transpose(attention, [0, 2, 1]), axis=-1) - 1,
            2 * tf.cast(tf.reduce_any(same & across, axis=-1), tf.float32),
            tf.cast(chunk.side, tf.float32),
        ]
        width = states.shape[-1]
        both = tf.concat([unit * (width**0.5 / 2), unit * tf.matmul(attention, unit) * (width / 4)], axis=-1)
        readings = tf.nn.silu(self.from_states(both) + self.from_match(tf.stack(match, axis=-1)))
        best = tf.gather(chunk.piece, tf.argmax(cosine, axis=-1), batch_dims=1)
        return readings, tf.where(tf.reduce_any(across, axis=-1), best, -1)


class Context(keras.layers.Layer):
    """Adds to each reading that of a middle layer, where words align best, and those of its neighbours.

    It starts by adding nothing, so that a model which was trained without it can gain it.
    """

    def __init__(self, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.reader = Reader(width)
        self.mix = dense(2 * READING_WIDTH, READING_WIDTH)
        self.convolution = dense(3 * READING_WIDTH, READING_WIDTH, "silu")
        self.change = dense(READING_WIDTH, READING_WIDTH, kernel_initializer="zeros")
        self.built = True

    def call(self, readings: tf.Tensor, middle: tf.Tensor, chunk: Chunk) -> tf.Tensor:
        mixed = self.mix(tf.concat([readings, self.reader(middle, chunk)[0]], axis=-1))
        padded = tf.pad(tf.where(chunk.real[..., None], mixed, 0.0), [[0, 0], [1, 1], [0, 0]])
        neighbours = tf.concat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], axis=-1)
        return readings + self.change(self.convolution(neighbours))
