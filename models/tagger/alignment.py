"""Aligns each word of a translation to a source word, by IBM model 1 with a diagonal prior."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from models.tagger.language import Spelling
from models.text.hashing import joined, salt
from models.text.table import Table
from models.text.words import Words

# Only this many source words around the diagonal are candidates, so that time grows linearly.
WINDOW = 20
TENSION = 4.0
# The second half of the key under which a source word's total count of links is kept.
ANY_WORD = np.int64(salt("any word"))
_UNALIGNED_BELOW = 0.004


class Candidates(NamedTuple):
    """For each of N words, K source words. `index` counts through all the source words of the batch."""

    index: tf.Tensor  # [N, K]
    prior: tf.Tensor  # [N, K]; 0 marks padding

    def of(self, values: tf.Tensor) -> tf.Tensor:
        """Returns for each candidate the value [M] of its source word."""
        return tf.gather(_with_spare(values), self.index)


class Alignment(NamedTuple):
    index: tf.Tensor  # [N]: the likeliest source word
    aligned: tf.Tensor  # [N]: whether it is likely enough
    probability: tf.Tensor  # [N]: of the word, given that source word
    links: tf.Tensor  # [N]: how often the two were linked in training
    total: tf.Tensor  # [N]: the probability summed over all candidates
    copied: tf.Tensor  # [N]: whether the word stands in the source
    coverage: tf.Tensor  # [M]: for each source word, the probability of its likeliest translation here

    def of(self, values: tf.Tensor) -> tf.Tensor:
        """Returns for each word the value [M] of its source word."""
        return tf.gather(_with_spare(values), self.index)


def _with_spare(values: tf.Tensor) -> tf.Tensor:
    """Appends the zero that padding, and the words of a segment with no source, point to."""
    return tf.pad(values, [[0, 1]])


def candidates(source: Words, translation: Words) -> Candidates:
    size = tf.gather(source.lengths, translation.row)[:, None]
    first = tf.gather(tf.cumsum(source.lengths, exclusive=True), translation.row)[:, None]
    length = tf.cast(tf.gather(translation.lengths, translation.row), tf.float32)
    place = ((tf.cast(translation.position, tf.float32) + 0.5) / length)[:, None]
    span = tf.cast(tf.maximum(size, 1), tf.float32)
    start = tf.clip_by_value(tf.cast(place * span, tf.int32) - WINDOW // 2, 0, tf.maximum(size - WINDOW, 0))
    position = start + tf.range(tf.clip_by_value(tf.reduce_max(source.lengths), 1, WINDOW))
    prior = tf.exp(-TENSION * tf.abs((tf.cast(position, tf.float32) + 0.5) / span - place))
    inside = position < size
    return Candidates(tf.where(inside, first + position, tf.size(source.row)), tf.where(inside, prior, 0.0))


def align(near: Candidates, source: Spelling, translation: Spelling, table: Table) -> Alignment:
    source_word = near.of(source.word)
    links = table(joined(source_word, translation.word[:, None]))[..., 0]
    totals = table(joined(source.word, ANY_WORD))[:, 0]
    copied = tf.cast(source_word == translation.word[:, None], tf.float32)
    probability = links / (near.of(totals) + 1.0)
    strength = probability + 0.5 * copied
    # Rounding keeps the choice between equally likely words from hanging on the last bit of `exp`.
    score = tf.round((strength + 1e-3) * near.prior * 1e5)
    best = tf.argmax(score, axis=1, output_type=tf.int32)
    coverage = tf.math.unsorted_segment_max(strength, near.index, tf.size(totals) + 1)[:-1]
    return Alignment(
        index=tf.gather(near.index, best, batch_dims=1),
        aligned=tf.reduce_max(score, axis=1) > _UNALIGNED_BELOW * 1e5,
        probability=tf.gather(probability, best, batch_dims=1),
        links=tf.gather(links, best, batch_dims=1),
        total=tf.reduce_sum(probability, axis=1),
        copied=tf.reduce_max(copied, axis=1) > 0,
        coverage=tf.maximum(coverage, 0.0),
    )
