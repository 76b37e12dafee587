"""The heads that predict what a post-editor would change: words, gaps, source words and HTER."""

from typing import Any

import keras
import tensorflow as tf

from models.pretrained_tagger.dense import dense
from models.pretrained_tagger.reader import READING_WIDTH, Side
from models.text.words import Words

# The logit that a word is BAD, and the layer below it.
WORD_FEATURES = 17
_HIDDEN = 128


class PlaceHead(keras.layers.Layer):
    """Scores places from the readings of two pieces each, and from what is known of their segment."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.hidden = dense(2 * READING_WIDTH + _HIDDEN, _HIDDEN, "silu")
        self.features = dense(_HIDDEN, WORD_FEATURES - 1, "tanh")
        self.logit = dense(WORD_FEATURES - 1, 1)
        self.built = True

    def call(self, readings: tf.Tensor, left: tf.Tensor, right: tf.Tensor, segment: tf.Tensor) -> tf.Tensor:
        """Returns [places, WORD_FEATURES]."""
        inputs = tf.concat([tf.gather(readings, left), tf.gather(readings, right), segment], axis=1)
        features = self.features(self.hidden(inputs))
        # The layer below is bounded, so the logit is scaled up to reach certainty in few steps.
        return tf.concat([2 * self.logit(features), features], axis=1)


class EditHeads(keras.layers.Layer):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.segment = dense(2 * READING_WIDTH + 3, _HIDDEN, "silu")
        self.word, self.gap, self.source = PlaceHead(), PlaceHead(), PlaceHead()
        self.hter_hidden = dense(_HIDDEN + 3, _HIDDEN // 2, "silu")
        self.hter = dense(_HIDDEN // 2, 1, kernel_initializer="zeros")
        self.built = True

    def call(self, translation: Side, original: Side) -> dict[str, tf.Tensor]:
        """Returns `word` [N, WORD_FEATURES], and the logits `gap` [N + B], `source` [M] and `hter` [B]."""
        (words, pieces, ours), (source, source_pieces, theirs) = translation, original
        sizes = [tf.math.log(tf.cast(side.lengths, tf.float32)[:, None]) for side in (pieces, source_pieces)]
        # The ratio is capped, and the sizes are too, at what training sees.
        lengths = [*(tf.minimum(size, 4.5) - 3 for size in sizes), 3 * tf.tanh(sizes[0] - sizes[1])]
        segment = self.segment(tf.concat([translation.mean(), original.mean(), *lengths], 1))
        gaps = gaps_of(words)
        # A gap lies before a word's first piece, or before END.
        before_word = gaps.position < tf.gather(words.lengths, gaps.row)
        first = tf.gather(tf.pad(pieces.first, [[0, 1]]), tf.range(tf.size(gaps.row)) - gaps.row)
        following = tf.where(before_word, first, tf.gather(tf.cumsum(pieces.lengths) - 1, gaps.row))
        word = self.word(ours, pieces.first, pieces.last, tf.gather(segment, words.row))
        gap = self.gap(ours, following - 1, following, tf.gather(segment, gaps.row))[:, 0] - 3
        source_word = self.source(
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
