"""Fits the cost-sensitive head to the examples that V-DAGGER has aggregated."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from configs.tagger import TaggerConfig
from models.tagging.cost_sensitive import CostSensitiveHead
from trainers.run.descent import Descent
from trainers.tagging.rollouts import Policy

# Every pass takes this many steps, whatever the corpus's size: a small corpus then converges too, and
# a large one pays for no more updates of the whole weight vector.
_STEPS_A_PASS = 32
_CHUNK = 100_000


@dataclasses.dataclass(frozen=True)
class Instances:
    """A labelled corpus of N words, with the observed features that the head reads."""

    features: np.ndarray  # [N, F]
    gold: np.ndarray  # [N]
    lengths: np.ndarray  # [segments]

    @classmethod
    def joined(cls, parts: Sequence["Instances"]) -> "Instances":
        return cls(
            *(np.concatenate([getattr(part, f.name) for part in parts]) for f in dataclasses.fields(cls))
        )


class Examples(NamedTuple):
    """One iteration's cost-sensitive example for each word. The observed features are the word's own."""

    states: np.ndarray  # [N]
    advantage: np.ndarray  # [N]: the cost of OK minus the cost of BAD

    @classmethod
    def of(cls, states: np.ndarray, costs: np.ndarray) -> "Examples":
        """Gives every iteration the same weight. The scale of a corpus-level cost swings with the policy."""
        advantage = costs[:, 0] - costs[:, 1]
        return cls(states, (advantage / (np.abs(advantage).mean() or 1)).astype(np.float32))


class Classifier:
    """The head and its optimiser.

    With two actions, cost-sensitive classification is logistic regression towards the cheaper action,
    each example weighted by the difference in cost.
    """

    def __init__(self, head: CostSensitiveHead, config: TaggerConfig, like: Instances) -> None:
        self.head, self._config = head, config
        strength = config.l2 / max(len(like.gold), 1)
        features = tf.TensorSpec([None, like.features.shape[1]], like.features.dtype)
        self._observe = tf.function(head, [features], autograph=False)
        self._descent = Descent(
            keras.optimizers.Adam(config.head_learning_rate),
            head.trainable_variables,
            self._loss,
            [features, tf.TensorSpec([None, None], tf.int16), tf.TensorSpec([None, None])],
            lambda: strength * (tf.nn.l2_loss(head.observed) + tf.nn.l2_loss(head.structural)),
        )

    @property
    def state(self) -> dict[str, Any]:
        return {"head": self.head, "optimizer": self._descent.optimizer}

    def warm_start(self) -> None:
        """Makes the first policy the encoder's own logit, its first feature, if the config says so."""
        if self._config.warm_start and self._config.encoder != "none":
            self.head.observed.assign(np.eye(self.head.observed.shape[0])[0])

    def policy(self, instances: Instances) -> Policy:
        chunks = np.array_split(instances.features, len(instances.features) // _CHUNK + 1)
        observed = np.concatenate([self._observe(chunk).numpy() for chunk in chunks])
        return Policy(instances.lengths, instances.gold, observed, self.head.state_scores().numpy())

    def learn(self, instances: Instances, examples: Sequence[Examples], rng: np.random.Generator) -> None:
        """Goes on from the present weights, over all the examples so far."""
        states, advantage = (np.stack(column, axis=1) for column in zip(*examples, strict=True))
        passes = (rng.permutation(len(states)) for _ in range(self._config.head_epochs))
        batches = (words for order in passes for words in np.array_split(order, _STEPS_A_PASS))

        def inputs(words: np.ndarray) -> list[np.ndarray]:
            return [instances.features[words], states[words], advantage[words]]

        for step, words in enumerate(batches):
            if len(words):
                left = 1 - step / (_STEPS_A_PASS * self._config.head_epochs)
                self._descent.step(
                    words, inputs, len(words) * len(examples), self._config.head_learning_rate * left
                )

    def _loss(self, features: tf.Tensor, states: tf.Tensor, advantage: tf.Tensor) -> tf.Tensor:
        # A word's observed score serves its examples from all iterations.
        scores = self.head(features)[:, None] + tf.gather(self.head.state_scores(), tf.cast(states, tf.int32))
        return tf.reduce_sum(tf.abs(advantage) * tf.nn.softplus(-tf.sign(advantage) * scores))
