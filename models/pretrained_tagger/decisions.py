"""Turns the heads' logits into tags, probabilities and severities, by a few numbers tuned on dev."""

from collections.abc import Mapping
from typing import Any

import keras
import tensorflow as tf

from configs.limits import LIKELY_WRONG
from models.pretrained_tagger.error_heads import ANY, MAJOR
from models.tagging.outputs import logistic
from models.text.words import Words

TAGGED = ("word", "gap", "source")
# The logits of HTER between which thresholds follow it. Beyond them, a segment is plainly good or bad.
_FOLLOWED = (-2.2, 0.8)
# A word of a wrong segment has a major error if it has this share of the likeliest word's probability.
_OF_THE_LIKELIEST = 0.5
NO_ERROR, MINOR_ERROR, MAJOR_ERROR = range(3)


def level(hter: tf.Tensor) -> tf.Tensor:
    """How heavily a segment would be edited, from the logit of its HTER. It is about 0 in the middle."""
    return tf.clip_by_value(hter, *_FOLLOWED) - sum(_FOLLOWED) / 2


def error_inputs(encoded: Mapping[str, tf.Tensor]) -> tf.Tensor:
    """Returns [B, 3], from which `error_probability` is predicted."""
    size = tf.math.log(encoded["pieces"]) - 3.5
    return tf.stack([encoded["errors"][:, MAJOR], encoded["errors"][:, ANY], size], axis=1)


class Decisions(keras.layers.Layer):
    """The threshold of a tag rises with its segment's own predicted HTER.

    The threshold that serves a corpus best rises with its share of BAD words. A segment's HTER tells that
    share in any language, where its embedding tells it only in those that were tuned on.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)

        def fixed(name: str, values: list[Any]) -> keras.Variable:
            start = tf.constant(values, tf.float32)
            return self.add_weight(start.shape, lambda *_, **__: start, trainable=False, name=name)

        # For each of TAGGED: what is added to a score, and how much of the segment's level is taken off.
        self.thresholds = fixed("thresholds", [[0, 0]] * len(TAGGED))
        # Slopes and intercepts of logistic regressions. Those of a tag read its score and the level.
        self.tag_fits = fixed("tag_fits", [[1, 0, 0]] * len(TAGGED))
        self.hter_fit = fixed("hter_fit", [1, 0])
        self.error_fit = fixed("error_fit", [1, 0, 0, 0])
        # The probability of any error from which a word is marked.
        self.minor_threshold = fixed("minor_threshold", [0.3])
        self.built = True

    def shift(self, name: str, encoded: Mapping[str, tf.Tensor]) -> tf.Tensor:
        """Returns what is added to the scores of each segment [B]."""
        added, share = tf.unstack(self.thresholds.value[TAGGED.index(name)])
        return added - share * level(encoded["hter"])

    def probability(
        self, name: str, scores: tf.Tensor, row: tf.Tensor, encoded: Mapping[str, tf.Tensor]
    ) -> tf.Tensor:
        inputs = tf.stack([scores, tf.gather(level(encoded["hter"]), row)], axis=1)
        return logistic(inputs, self.tag_fits.value[TAGGED.index(name)])

    def hter(self, encoded: Mapping[str, tf.Tensor], likeliest_gap: tf.Tensor) -> tf.Tensor:
        return logistic(encoded["hter"][:, None], self.hter_fit.value)

    def errors(self, source: Words, words: Words, encoded: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        """Returns `error_probability`, and for each word what the spans are made from."""
        wrong = logistic(error_inputs(encoded), self.error_fit.value)
        # Where a side is empty, no model is needed.
        either, both = words.lengths + source.lengths > 0, (words.lengths > 0) & (source.lengths > 0)
        wrong = tf.where(both, wrong, tf.cast(either, tf.float32))
        any_error, major = tf.unstack(tf.sigmoid(encoded["word_errors"]), num=2, axis=1)
        omitted = tf.sigmoid(encoded["source_errors"][:, MAJOR])
        omitted = tf.where(tf.gather(words.lengths, source.row) > 0, omitted, 1.0)
        likeliest = tf.maximum(words.max(major), source.max(omitted))
        least = tf.where(wrong >= LIKELY_WRONG, _OF_THE_LIKELIEST * likeliest, 2.0)
        lesser = tf.where(any_error > self.minor_threshold.value[0], MINOR_ERROR, NO_ERROR)
        severity = tf.where(major >= tf.gather(least, words.row), MAJOR_ERROR, lesser)
        source_severity = tf.where(omitted >= tf.gather(least, source.row), MAJOR_ERROR, NO_ERROR)
        return {
            "error_probability": wrong,
            "severity": words.padded(severity),
            "word_error_probability": words.padded(tf.maximum(any_error, major)),
            "source_severity": source.padded(source_severity),
            "source_word_error_probability": source.padded(omitted),
        }
