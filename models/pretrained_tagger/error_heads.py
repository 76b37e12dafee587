"""The heads that predict what a rater would mark: each word's errors, and whether the segment is wrong."""

from typing import Any

import keras
import tensorflow as tf

from models.pretrained_tagger.dense import dense
from models.pretrained_tagger.reader import READING_WIDTH, Side

# The columns of a word's logits and of a segment's. A segment's ANY rises with its MQM points.
ANY, MAJOR = 0, 1
_HIDDEN = 128
# Errors are rare, and training starts by knowing so.
_PRIOR = (-3.0, -4.0)


class ErrorHead(keras.layers.Layer):
    """Reads one side."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.hidden = dense(2 * READING_WIDTH + _HIDDEN, _HIDDEN, "silu")
        self.logits = dense(_HIDDEN, 2)
        self.built = True

    def call(self, side: Side, segment: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Returns the words' logits [N, 2], their summed odds [B, 2], and the suspects' states [B, H]."""
        words, rows = side.words, tf.size(side.words.lengths)
        ends = [tf.gather(side.readings, piece) for piece in (side.pieces.first, side.pieces.last)]
        hidden = self.hidden(tf.concat([*ends, tf.gather(segment, words.row)], axis=1))
        logits = self.logits(hidden) + _PRIOR
        odds = tf.exp(tf.minimum(logits, 12.0))
        total = tf.math.unsorted_segment_sum(odds, words.row, rows) + 1e-6
        suspect = tf.math.unsorted_segment_sum(hidden * odds[:, MAJOR, None], words.row, rows)
        return logits, total, suspect / total[:, MAJOR, None]


class ErrorHeads(keras.layers.Layer):
    """A segment's odds start from the sum of its words', so one wrong word counts alike in any length."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.segment = dense(2 * READING_WIDTH + 1, _HIDDEN, "silu")
        self.translation, self.source = ErrorHead(), ErrorHead()
        self.verdict_hidden = dense(3 * _HIDDEN + 4, _HIDDEN, "silu")
        self.verdict = dense(_HIDDEN, 2, kernel_initializer="zeros")
        self.built = True

    def call(self, translation: Side, source: Side) -> dict[str, tf.Tensor]:
        """Returns the logits `word_errors` [N, 2], `source_errors` [M, 2] and `errors` [B, 2]."""
        ratio = tf.math.log(tf.cast(translation.pieces.lengths / source.pieces.lengths, tf.float32))
        segment = self.segment(tf.concat([translation.mean(), source.mean(), 3 * tf.tanh(ratio)[:, None]], 1))
        ours, our_odds, our_suspects = self.translation(translation, segment)
        theirs, their_odds, their_suspects = self.source(source, segment)
        evidence = tf.tanh(tf.math.log(tf.concat([our_odds, their_odds], axis=1)) / 4)
        hidden = self.verdict_hidden(tf.concat([segment, our_suspects, their_suspects, evidence], axis=1))
        errors = tf.math.log(our_odds + their_odds) * (0.5, 1.0) + 2 * self.verdict(hidden)
        return {"word_errors": ours, "source_errors": theirs, "errors": errors}
