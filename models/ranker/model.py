"""The ranker: from the plain text and numbers of a sentence's versions to their order."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import keras
import tensorflow as tf

from configs.ranker import RankerConfig
from models.ranker import siamese, versions
from models.ranker.step_features import step_features
from models.text.hashing import text_keys
from models.text.table import Table

# A logit this close to 0 is a draw, so that rounding cannot decide between equal versions.
_DRAW = 1e-5
_FURTHEST = 5.0


@keras.saving.register_keras_serializable("postedit")
class Ranker(keras.Model):
    """Takes and returns the tensors of the export's `serving_default` signature.

    Args:
        features: how many step features `config` selects.
        workers: maps the key of each worker seen in training to a number from 1.
        tagger: a trained one, which predicts each step's HTER and becomes part of this model.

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
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.settings, self.workers, self.tagger = config, workers, tagger
        if tagger is not None:
            tagger.trainable = False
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

    def steps(self, raw: Mapping[str, tf.Tensor]) -> list[tf.Tensor]:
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

    def call(self, inputs: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        flat = versions.from_sentences(inputs)
        shape = tf.shape(inputs["text"])
        states = self.tower(self.steps(describe(flat, self.settings, self.tagger)), training=False)
        states = tf.scatter_nd(flat.cell, states, [shape[0], shape[1], states.shape[-1]])
        logits = self.head(states[:, :, None], states[:, None])
        return rank_by_wins(logits, tf.sequence_mask(inputs["count"], shape[1]))

    def compare(self, inputs: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        flat, first, second = versions.from_two_trails(inputs)
        steps = self.steps(describe(flat, self.settings, self.tagger))
        trails = [tf.gather(values, last) for last in (first, second) for values in steps]
        return {"probability": self.siamese(trails, training=False)}

    def get_config(self) -> dict[str, Any]:
        return {
            "config": dataclasses.asdict(self.settings),
            "features": self.centre.shape[0] // 2,
            "workers": self.workers.size,
            "tagger": keras.saving.serialize_keras_object(self.tagger),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Ranker":
        tagger = keras.saving.deserialize_keras_object(config.get("tagger"))
        return cls(RankerConfig(**config["config"]), config["features"], Table(config["workers"], 1), tagger)


def describe(
    flat: versions.Versions, config: RankerConfig, tagger: keras.Model | None = None
) -> dict[str, tf.Tensor]:
    """Returns all that needs no training, with a row for each version. Training caches this."""
    trail, mask = flat.trails()
    kept = slice(None) if config.history else slice(-1, None)
    features = list(step_features(flat, config).values())
    if tagger is not None:
        features.append(
            tagger.call({"source": tf.gather(flat.source, flat.row), "translation": flat.text})["hter"]
        )
    return {
        "features": tf.stack(features, axis=1),
        "worker": text_keys(flat.worker),
        "trail": trail[:, kept],
        "mask": mask[:, kept],
    }


def rank_by_wins(logits: tf.Tensor, real: tf.Tensor) -> dict[str, tf.Tensor]:
    """Turns the logits [B, V, V] of all pairs into the signature's outputs, which are 0 at padding."""
    pair = real[:, :, None] & real[:, None, :]
    position = tf.range(tf.shape(real)[1])
    other = pair & (position[:, None] != position)
    logits = tf.where(other & (tf.abs(logits) > _DRAW), logits, 0.0)
    wins = tf.reduce_sum(tf.cast(logits > 0, tf.int32), axis=2)
    ours, theirs = wins[:, :, None], wins[:, None, :]
    ahead = pair & ((theirs > ours) | ((theirs == ours) & (position > position[:, None])))
    count = tf.maximum(tf.reduce_sum(tf.cast(real, tf.float32), axis=1, keepdims=True), 1)
    # Summed in double precision, so that the amount of padding cannot show in the result.
    margin = tf.reduce_sum(tf.cast(logits - tf.linalg.matrix_transpose(logits), tf.float64), axis=2)
    return {
        "score": tf.cast(margin, tf.float32) / (2 * count),
        "wins": wins,
        "rank": tf.where(real, 1 + tf.reduce_sum(tf.cast(ahead, tf.int32), axis=2), 0),
        "preference": tf.where(pair, tf.sigmoid(logits), 0.0),
    }
