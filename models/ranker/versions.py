"""The versions of a batch of sentences, laid out flat, and the trail of each."""

from collections.abc import Mapping
from typing import NamedTuple

import tensorflow as tf

from configs.limits import TRAIL_STEPS
from corpora.ranking import ancestry
from models.ranker import faults

STEP_INPUTS = ("text", "worker", "seconds", "peer_rating")


class Versions(NamedTuple):
    """The N real versions of B sentences. Padding is dropped here, so nothing later can read it."""

    source: tf.Tensor  # [B]
    cell: tf.Tensor  # [N, 2]: the row and column that the version came from
    row: tf.Tensor  # [N]
    parent: tf.Tensor  # [N]: an index among the N; a root is its own parent
    text: tf.Tensor
    worker: tf.Tensor
    seconds: tf.Tensor
    peer_rating: tf.Tensor
    faulty: tf.Tensor  # [N]: whether it fails a decisive check

    @property
    def is_root(self) -> tf.Tensor:
        return self.parent == tf.range(tf.size(self.parent))

    def only(self, kept: tf.Tensor, parent: tf.Tensor) -> "Versions":
        """Returns the versions at `kept` [M]. `parent` [N] counts among those."""
        _, *columns = self._replace(parent=parent)
        return Versions(self.source, *(tf.gather(column, kept) for column in columns))

    def sentence_sum(self, values: tf.Tensor) -> tf.Tensor:
        """Returns for each version the sum of `values` [N] over its sentence."""
        return tf.gather(tf.math.unsorted_segment_sum(values, self.row, tf.size(self.source)), self.row)

    def per_version(self, version: tf.Tensor, values: tf.Tensor) -> tf.Tensor:
        """Returns the sums [N] of `values`, each of which belongs to a `version`."""
        return tf.math.unsorted_segment_sum(values, version, tf.size(self.row))

    def roots(self) -> tf.Tensor:
        return ancestry.roots(self.parent, tf.gather)

    def trails(self) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the indices [N, TRAIL_STEPS] of each trail and its mask. A trail ends at the last step."""
        steps, real = [tf.range(tf.size(self.parent))], [tf.ones_like(self.parent, tf.bool)]
        for _ in range(TRAIL_STEPS - 1):
            steps.insert(0, tf.gather(self.parent, steps[0]))
            real.insert(0, steps[0] != steps[1])
        return tf.stack(steps, axis=1), tf.stack(real, axis=1)


def from_sentences(inputs: Mapping[str, tf.Tensor]) -> Versions:
    """Reads the inputs of `serving_default` or of `checked`."""
    return _flatten(inputs, tf.sequence_mask(inputs["count"], tf.shape(inputs["text"])[1]))[0]


def from_two_trails(inputs: Mapping[str, tf.Tensor]) -> tuple[Versions, tf.Tensor, tf.Tensor]:
    """Reads the inputs of `compare` as one sentence a row, and returns each trail's last version [B] too.

    Steps that the two trails begin with in common are one version, as they would be in `serving_default`.
    """
    step = tf.range(TRAIL_STEPS)[None, :]
    first_count, second_count = inputs["first_count"][:, None], inputs["second_count"][:, None]
    same = (inputs["first_text"] == inputs["second_text"]) & (
        inputs["first_worker"] == inputs["second_worker"]
    )
    for name in ("seconds", "peer_rating"):
        first, second = inputs[f"first_{name}"], inputs[f"second_{name}"]
        same &= (first == second) | (tf.math.is_nan(first) & tf.math.is_nan(second))
    same &= step < tf.minimum(first_count, second_count)
    shared = tf.reduce_sum(tf.math.cumprod(tf.cast(same, tf.int32), axis=1), axis=1, keepdims=True)

    def column_of_second(position: tf.Tensor) -> tf.Tensor:
        return tf.where(position < shared, position, position + TRAIL_STEPS)

    joined = {name: tf.concat([inputs[f"first_{name}"], inputs[f"second_{name}"]], 1) for name in STEP_INPUTS}
    joined["source"] = inputs["source"]
    joined["parent"] = tf.concat([step - 1 + 0 * shared, column_of_second(step - 1)], axis=1)
    versions, index = _flatten(
        joined, tf.concat([step < first_count, (step >= shared) & (step < second_count)], 1)
    )
    first, second = (
        tf.gather(index, last, batch_dims=1)[:, 0]
        for last in (first_count - 1, column_of_second(second_count - 1))
    )
    return versions, first, second


def _flatten(inputs: Mapping[str, tf.Tensor], mask: tf.Tensor) -> tuple[Versions, tf.Tensor]:
    """Returns the versions under `mask` [B, V], and the index [B, V] that each has among them."""
    cell = tf.cast(tf.where(mask), tf.int32)
    index = tf.reshape(tf.cumsum(tf.reshape(tf.cast(mask, tf.int32), [-1]), exclusive=True), tf.shape(mask))
    row, column = tf.unstack(cell, num=2, axis=1)
    parent = tf.gather_nd(inputs["parent"], cell)
    parent = tf.gather_nd(index, tf.stack([row, tf.where(parent < 0, column, parent)], axis=1))
    steps = {name: tf.gather_nd(inputs[name], cell) for name in STEP_INPUTS}
    if "faulty" in inputs:
        faulty = tf.gather_nd(inputs["faulty"], cell) != 0
    else:
        faulty = faults.faulty(tf.gather(inputs["source"], row), steps["text"])
    return Versions(inputs["source"], cell, row, parent, **steps, faulty=faulty), index
