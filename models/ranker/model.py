"""The ranker: from the plain text and numbers of a sentence's versions to their order."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import keras
import tensorflow as tf

from configs.limits import TRAIL_STEPS
from configs.ranker import RankerConfig
from models.ranker import order, siamese, verdicts, versions
from models.ranker.description import Description, describe
from models.text.table import Table

_FURTHEST = 5.0


@keras.saving.register_keras_serializable("postedit")
class Ranker(keras.Model):
    """Takes and returns the tensors of the export's `serving_default` signature.

    Args:
        features: how many step features `config` selects.
        workers: maps the key of each worker seen in training to a number from 1.
        tagger: a trained one, which judges each step and becomes part of this model.
        is_version_1: such a ranker has no rules for copies and faults, and reads only HTER from a tagger.

    Example:

    ```python
    ranker = keras.saving.load_model("runs/ranker/model.keras")
    ranker(trails.as_tensors(trails.read_trails("trails.csv").sentences))["rank"]
    ```
    """

    kind = "ranker"

    def __init__(
        self,
        config: RankerConfig,
        features: int,
        workers: Table,
        tagger: keras.Model | None = None,
        is_version_1: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.settings, self.workers, self.tagger = config, workers, tagger
        self.is_version_1, self._judge = is_version_1, None
        if tagger is not None:
            tagger.trainable = False
            self._judge = verdicts.judge_with(tagger, hter_only=is_version_1)
        # For each feature, and then for whether each is known. What never varied in training has scale 0.
        self.centre = self.add_weight((2 * features,), "zeros", trainable=False, name="centre")
        self.scale = self.add_weight((2 * features,), "zeros", trainable=False, name="scale")
        self.siamese = siamese.siamese(config, 2 * features, workers.size)
        self.built = True

    @property
    def tower(self) -> keras.Model:
        return self.siamese.get_layer("tower")

    @property
    def head(self) -> siamese.PairHead:
        return self.siamese.get_layer("head")

    def own_weights(self) -> list[keras.Variable]:
        """Returns all but the tagger's."""
        return [self.centre, self.scale, *self.workers.weights, *self.siamese.weights]

    def steps(self, raw: Description) -> list[tf.Tensor]:
        """Turns what `describe` returned into the tower's inputs, with one trail for each version."""
        known = tf.math.is_finite(raw["features"])
        features = (
            tf.concat([raw["features"], tf.cast(known, tf.float32)], axis=1) - self.centre
        ) * self.scale
        features = tf.where(
            tf.math.is_finite(features), tf.clip_by_value(features, -_FURTHEST, _FURTHEST), 0.0
        )
        worker = tf.cast(self.workers(raw["worker"])[:, 0], tf.int32)
        return [tf.gather(features, raw["trail"]), tf.gather(worker, raw["trail"]), tf.identity(raw["mask"])]

    def outputs_for(self, described: Description, shape: tf.Tensor) -> dict[str, tf.Tensor]:
        """Ranks the versions of a batch whose padded `shape` is [B, V]."""

        def padded(values: tf.Tensor) -> tf.Tensor:
            return tf.tensor_scatter_nd_update(
                tf.zeros(tf.concat([shape, tf.shape(values)[1:]], 0), values.dtype), described["cell"], values
            )

        first, faulty = described["first"], described["faulty"]
        # A candidate has the mean state of its copies.
        counted = tf.where(described["is_repeat"], -1, first)
        states = self.tower(self.steps(described), training=False)
        states = padded(tf.gather(tf.math.unsorted_segment_mean(states, counted, tf.size(first)), first))
        real = padded(tf.ones_like(faulty))
        logits = order.with_faulty_below(self.head(states[:, :, None], states[:, None]), padded(faulty), real)
        outputs = order.rank_by_wins(logits, real, padded(tf.gather(described["cell"][:, 1], first)))
        if not self.is_version_1:
            outputs["faulty"] = padded(tf.cast(faulty, tf.int32))
        return outputs | {name: padded(described[name]) for name in verdicts.REASONS if name in described}

    def call(self, inputs: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        return self.outputs_for(self._describe(versions.from_sentences(inputs)), tf.shape(inputs["text"]))

    def compare(self, inputs: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        flat, first, second = versions.from_two_trails(inputs)
        shape = tf.stack([tf.size(first), 2 * TRAIL_STEPS])
        pair = tf.concat([tf.gather(flat.cell, first), tf.gather(flat.cell, second)[:, 1:]], axis=1)
        return {
            "probability": tf.gather_nd(self.outputs_for(self._describe(flat), shape)["preference"], pair)
        }

    def _describe(self, flat: versions.Versions) -> Description:
        return describe(flat, self.settings, self.settings.has_rules and not self.is_version_1, self._judge)

    def get_config(self) -> dict[str, Any]:
        return {
            "config": dataclasses.asdict(self.settings),
            "features": self.centre.shape[0] // 2,
            "workers": self.workers.size,
            "tagger": keras.saving.serialize_keras_object(self.tagger),
            "is_version_1": self.is_version_1,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Ranker":
        tagger = keras.saving.deserialize_keras_object(config.get("tagger"))
        settings, workers = RankerConfig(**config["config"]), Table(config["workers"], 1)
        return cls(settings, config["features"], workers, tagger, config.get("is_version_1", True))
