"""The pretrained tagger as format version 1 stored it, so that its `.keras` files give the same answers.

It has no context layer and no error heads, and it picks its thresholds by a segment's mean embedding.
Fine-tuning takes its weights into today's model.
"""

from collections.abc import Mapping
from typing import Any

import keras
import tensorflow as tf

from models.pretrained_tagger import model, windows
from models.pretrained_tagger.blocks import Shape
from models.pretrained_tagger.decisions import TAGGED
from models.pretrained_tagger.reader import Side

# A shorter segment says little of its kind, and its offsets are drawn towards the mean.
_TELLING_PIECES = 24


class Offsets(keras.layers.Layer):
    """Maps a segment's profile to the shifts of TAGGED, and then to their intercepts and that of HTER."""

    def __init__(self, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        count = 2 * len(TAGGED) + 1
        self.kernel = self.add_weight((width, count), "zeros", trainable=False, name="kernel")
        self.bias, self.mean, self.low, self.high = (
            self.add_weight((count,), "zeros", trainable=False, name=name)
            for name in ("bias", "mean", "low", "high")
        )
        self.built = True

    def call(self, profiles: tf.Tensor, pieces: tf.Tensor) -> tf.Tensor:
        fitted = tf.matmul(profiles, self.kernel.value) + self.bias.value
        offsets = tf.minimum(tf.maximum(fitted, self.low.value), self.high.value)
        trust = tf.minimum(tf.cast(pieces, tf.float32) / _TELLING_PIECES, 1.0)[:, None] ** 2
        return trust * offsets + (1 - trust) * self.mean.value


class _OffsetDecisions:
    """Answers as `Decisions` does."""

    def __init__(self, slopes: tf.Tensor) -> None:
        self._slopes = slopes

    def shift(self, name: str, encoded: Mapping[str, tf.Tensor]) -> tf.Tensor:
        return encoded["offsets"][:, TAGGED.index(name)]

    def probability(
        self, name: str, scores: tf.Tensor, row: tf.Tensor, encoded: Mapping[str, tf.Tensor]
    ) -> tf.Tensor:
        i = TAGGED.index(name)
        return tf.sigmoid(self._slopes[i] * scores + tf.gather(encoded["offsets"][:, len(TAGGED) + i], row))

    def hter(self, encoded: Mapping[str, tf.Tensor], likeliest_gap: tf.Tensor) -> tf.Tensor:
        """Where a gap is nearly certain, the translation's shortfall in length adds to HTER."""
        hter = tf.sigmoid(self._slopes[-1] * encoded["hter"] + encoded["offsets"][:, -1])
        return hter + (1 - hter) * likeliest_gap**2 * encoded["shortfall"]


@keras.saving.register_keras_serializable("postedit")
class PretrainedTagger(model.PretrainedTagger):
    """It keeps its name, under which Keras has stored the weights of one that a ranker holds."""

    def _add_later_layers(self, shape: Shape) -> None:
        self.offsets = Offsets(2 * shape.width)
        self.slopes = self.add_weight((len(TAGGED) + 1,), "ones", trainable=False, name="slopes")

    @property
    def decisions(self) -> _OffsetDecisions:  # type: ignore[override]
        return _OffsetDecisions(self.slopes.value)

    def _read(self, chunk: windows.Chunk, dtype: tf.DType) -> tuple[tf.Tensor, tf.Tensor]:
        return self.reader(self.transformer(chunk, dtype=dtype)[-1], chunk)

    def _judge(self, translation: Side, source: Side) -> dict[str, tf.Tensor]:
        table, ours, theirs = self.transformer.embeddings.value, translation.pieces, source.pieces
        profile = tf.concat(
            [tf.sparse.segment_mean(table, side.ids, side.row) for side in (ours, theirs)], axis=1
        )
        return self.heads(translation, source) | {
            "offsets": self.offsets(tf.cast(profile, tf.float32), ours.lengths + theirs.lengths),
            "shortfall": tf.nn.relu(1 - tf.cast(ours.lengths / theirs.lengths, tf.float32)),
        }

    def learned_weights(self) -> dict[str, keras.Variable]:
        weights = super().learned_weights().items()
        return {name: variable for name, variable in weights if not name.startswith(("offsets", "slopes"))}
