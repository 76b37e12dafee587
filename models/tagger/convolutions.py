"""The small convolutional encoder of the default tagger."""

import numpy as np
import tensorflow as tf
from keras import layers

from configs.tagger import TaggerConfig
from models.tagger.word_features import EMBEDDED, ID_BITS, NUMBERS

INPUTS = {
    "ids": tf.TensorSpec([None, len(EMBEDDED), len(EMBEDDED[0])], tf.int32),
    "numbers": tf.TensorSpec([None, NUMBERS]),
    "row": tf.TensorSpec([None], tf.int32),
}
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


class ConvolutionalEncoder(layers.Layer):
    """Reads N words, one segment after another, so that no time goes on padding."""

    def __init__(self, config: TaggerConfig) -> None:
        super().__init__(name="encoder")
        units, embedded = config.units, len(EMBEDDED) * config.embedding_size
        # A `.keras` file finds these by this name, their classes and their order.
        self.layers = [
            Preparation(name="preparation"),
            _built(layers.Embedding(_EMBEDDING_ROWS, config.embedding_size)),
            _built(layers.Dense(2 * units, "relu"), embedded + NUMBERS),
            _built(layers.Dense(units), 2 * units),
            _built(layers.Dense(WIDTH - 1), 3 * units),
            _built(layers.Dense(WIDTH - 1, use_bias=False), units),
            _built(layers.Dense(1), WIDTH - 1),
            *(_built(layers.Conv1D(units, 3, activation="relu"), 3, units) for _ in _DILATIONS),
        ]
        self.strong_dropout, self.weak_dropout = map(layers.Dropout, (config.dropout, config.dropout / 2))
        self.built = True

    def adapt(self, ids: np.ndarray, numbers: np.ndarray, least_count: int) -> None:
        self.layers[0].adapt(ids, numbers, least_count)

    def call(self, ids: tf.Tensor, numbers: tf.Tensor, row: tf.Tensor, training: bool = False) -> tf.Tensor:
        """Returns [N, WIDTH]: the logit that each word is BAD, and then the layer below it."""
        prepare, embed, of_word, to_context, to_hidden, of_segment, to_logit, *convolutions = self.layers
        rows, numbers = prepare(ids, numbers)
        embedded = tf.reshape(tf.reduce_sum(embed(rows), axis=2), [-1, len(EMBEDDED) * embed.output_dim])
        words = of_word(tf.concat([self.strong_dropout(embedded, training=training), numbers], axis=1))
        words = self.weak_dropout(words, training=training)
        context = to_context(words)
        for dilation, convolve in zip(_DILATIONS, convolutions, strict=True):
            convolved = tf.squeeze(convolve(with_neighbours(context, row, dilation)), axis=1)
            context += self.weak_dropout(convolved, training=training)
        lengths = tf.math.segment_sum(tf.ones_like(row, tf.float32), row)
        segment = of_segment(tf.math.segment_sum(context, row) / (lengths[:, None] + 1))
        hidden = tf.tanh(to_hidden(tf.concat([words, context], axis=1)) + tf.gather(segment, row))
        return tf.concat([to_logit(hidden), hidden], axis=1)


def _built(layer: layers.Layer, *shape: int) -> layers.Layer:
    layer.build((None, *shape))
    return layer


def with_neighbours(values: tf.Tensor, row: tf.Tensor, distance: int) -> tf.Tensor:
    """[N, C] -> [N, 3, C]: each word between those at `distance` on either side, or zeros past its text."""
    margin = [distance, distance]
    index = tf.range(tf.size(row))[:, None] + distance * tf.range(3)
    inside = tf.gather(tf.pad(row, [margin], constant_values=-1), index) == row[:, None]
    return tf.gather(tf.pad(values, [margin, [0, 0]]), tf.where(inside, index, 0))
