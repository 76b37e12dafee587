"""What the pretrained tagger learns on top of its encoder: a reading of each piece, and four heads."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from models.pieces import Pieces
from models.windows import Chunk
from models.words import Words

READING_WIDTH = 256
# The logit that a word is BAD, and the layer below it.
WORD_FEATURES = 17
_HIDDEN = 128
# Multiplies cosines, so that a piece attends to its one or two best matches.
_SHARPNESS = 20.0


def _dense(inputs: int, outputs: int, activation: str | None = None, **kwargs: Any) -> keras.layers.Dense:
    layer = keras.layers.Dense(outputs, activation, **kwargs)
    layer.build((None, inputs))
    return layer


class Reader(keras.layers.Layer):
    """Reads each piece's state beside its best match on the other side.

    A multilingual encoder aligns words before any adaptation, so this gives training a head start.
    """

    def __init__(self, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.centre = self.add_weight((width,), "zeros", trainable=False, name="centre")
        self.scale = self.add_weight((width,), "ones", trainable=False, name="scale")
        self.from_states = _dense(2 * width, READING_WIDTH)
        self.from_match = _dense(4, READING_WIDTH, use_bias=False)
        self.built = True

    def adapt(self, states: np.ndarray) -> None:
        """A few of an encoder's dimensions are far larger than the rest, and would decide every cosine."""
        self.centre.assign(states.mean(axis=0))
        self.scale.assign(1 / (states.std(axis=0) + 1e-3))

    def read(self, states: tf.Tensor, chunk: Chunk) -> tuple[tf.Tensor, tf.Tensor]:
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


class Head(keras.layers.Layer):
    """Scores places from the readings of two pieces each, and from what is known of their segment."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.hidden = _dense(2 * READING_WIDTH + _HIDDEN, _HIDDEN, "silu")
        self.features = _dense(_HIDDEN, WORD_FEATURES - 1, "tanh")
        self.logit = _dense(WORD_FEATURES - 1, 1)
        self.built = True

    def score(self, readings: tf.Tensor, left: tf.Tensor, right: tf.Tensor, segment: tf.Tensor) -> tf.Tensor:
        """Returns [places, WORD_FEATURES]."""
        inputs = tf.concat([tf.gather(readings, left), tf.gather(readings, right), segment], axis=1)
        features = self.features(self.hidden(inputs))
        # The layer below is bounded, so the logit is scaled up to reach certainty in few steps.
        return tf.concat([2 * self.logit(features), features], axis=1)


class Heads(keras.layers.Layer):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.segment = _dense(2 * READING_WIDTH + 3, _HIDDEN, "silu")
        self.word, self.gap, self.source = Head(), Head(), Head()
        self.hter_hidden = _dense(_HIDDEN + 3, _HIDDEN // 2, "silu")
        self.hter = _dense(_HIDDEN // 2, 1, kernel_initializer="zeros")
        self.built = True

    def judge(
        self, readings: tf.Tensor, words: Words, pieces: Pieces, source: Words, source_pieces: Pieces
    ) -> dict[str, tf.Tensor]:
        """Returns `word` [N, WORD_FEATURES], and the logits `gap` [N + B], `source` [M] and `hter` [B]."""
        ours, theirs = readings[: tf.size(pieces.ids)], readings[tf.size(pieces.ids) :]
        sizes = [tf.math.log(tf.cast(side.lengths, tf.float32)[:, None]) for side in (pieces, source_pieces)]
        # The ratio is capped, and the sizes are too, at what training sees.
        lengths = [*(tf.minimum(size, 4.5) - 3 for size in sizes), 3 * tf.tanh(sizes[0] - sizes[1])]
        segment = self.segment(tf.concat([_mean(ours, pieces), _mean(theirs, source_pieces), *lengths], 1))
        gaps = gaps_of(words)
        # A gap lies before a word's first piece, or before END.
        before_word = gaps.position < tf.gather(words.lengths, gaps.row)
        first = tf.gather(tf.pad(pieces.first, [[0, 1]]), tf.range(tf.size(gaps.row)) - gaps.row)
        following = tf.where(before_word, first, tf.gather(tf.cumsum(pieces.lengths) - 1, gaps.row))
        word = self.word.score(ours, pieces.first, pieces.last, tf.gather(segment, words.row))
        gap = self.gap.score(ours, following - 1, following, tf.gather(segment, gaps.row))[:, 0] - 3
        source_word = self.source.score(
            theirs, source_pieces.first, source_pieces.last, tf.gather(segment, source.row)
        )[:, 0]
        shares = tf.stack(
            [at.mean(tf.sigmoid(x)) for at, x in ((words, word[:, 0]), (gaps, gap), (source, source_word))], 1
        )
        share = tf.clip_by_value(shares, 1e-3, 1 - 1e-3)
        logits = tf.math.log(share / (1 - share))
        change = self.hter(self.hter_hidden(tf.concat([segment, logits / 2], axis=1)))
        return {"word": word, "gap": gap, "source": source_word, "hter": logits[:, 0] + change[:, 0]}


def gaps_of(words: Words) -> Words:
    """Returns the N + B gaps, one before each word and one at each text's end. They have no text or span."""
    places = tf.ragged.range(words.lengths + 1, row_splits_dtype=tf.int32)
    return words._replace(row=places.value_rowids(), position=places.values, lengths=words.lengths + 1)


def _mean(readings: tf.Tensor, pieces: Pieces) -> tf.Tensor:
    return tf.math.unsorted_segment_mean(readings, pieces.row, tf.size(pieces.lengths))
