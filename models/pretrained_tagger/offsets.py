"""Thresholds and base rates that follow the kind of text, so that one model needs no language code."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

# The shifts of the scores of words, gaps and source words; then their intercepts, and that of HTER.
SHIFTS, INTERCEPTS = 3, 4
_RIDGE = 1e-4
# A shorter segment says little of its kind, and its offsets are drawn towards the mean.
_TELLING_PIECES = 24


class Offsets(keras.layers.Layer):
    """Maps a segment's profile, which mostly tells its languages, to the offsets that suit its corpus.

    Other text gets offsets within the range of those that were tuned.
    """

    def __init__(self, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.kernel = self.add_weight((width, SHIFTS + INTERCEPTS), "zeros", trainable=False, name="kernel")
        self.bias, self.mean, self.low, self.high = (
            self.add_weight((SHIFTS + INTERCEPTS,), "zeros", trainable=False, name=name)
            for name in ("bias", "mean", "low", "high")
        )
        self.built = True

    def adapt(self, profiles: np.ndarray, offsets: np.ndarray) -> None:
        """Fits a ridge regression to each segment's profile [B, width] and its corpus's offsets."""
        centre, mean = profiles.mean(axis=0, dtype=np.float64), offsets.mean(axis=0)
        gram = (profiles - centre).T @ (profiles - centre)
        penalty = (_RIDGE * np.trace(gram) + 1e-9) * np.eye(len(gram))
        kernel = np.linalg.solve(gram + penalty, (profiles - centre).T @ (offsets - mean))
        self.kernel.assign(kernel)
        self.bias.assign(mean - centre @ kernel)
        self.mean.assign(mean)
        self.low.assign(offsets.min(axis=0))
        self.high.assign(offsets.max(axis=0))

    def call(self, profiles: tf.Tensor, pieces: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        fitted = tf.matmul(profiles, self.kernel.value) + self.bias.value
        offsets = tf.minimum(tf.maximum(fitted, self.low.value), self.high.value)
        trust = tf.minimum(tf.cast(pieces, tf.float32) / _TELLING_PIECES, 1.0)[:, None] ** 2
        offsets = trust * offsets + (1 - trust) * self.mean.value
        return offsets[:, :SHIFTS], offsets[:, SHIFTS:]
