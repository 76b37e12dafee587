"""The siamese networks: one tower, applied to both trails, and a head over the two results."""

import keras
import tensorflow as tf
from keras import layers

from configs.ranker import RankerConfig

WORKER_DIMENSIONS = 2


class PairHead(layers.Layer):
    """The logit that the first trail is better: equation 7 of the paper, or its antisymmetric form.

    The inputs broadcast, so [B, V, 1, H] against [B, 1, V, H] compares all pairs.
    """

    def __init__(self, width: int, antisymmetric: bool, **kwargs: object) -> None:
        super().__init__(**kwargs)
        self.antisymmetric = antisymmetric
        self.first = self.add_weight((width,), keras.initializers.RandomNormal(stddev=0.1), name="first")
        if not antisymmetric:
            self.second = self.add_weight(
                (width,), keras.initializers.RandomNormal(stddev=0.1), name="second"
            )
            self.bias = self.add_weight((), "zeros", name="bias")
        self.built = True

    def call(self, first: tf.Tensor, second: tf.Tensor) -> tf.Tensor:
        return self.as_first(first) + self.as_second(second)

    def as_first(self, states: tf.Tensor) -> tf.Tensor:
        return _dot(states, self.first)

    def as_second(self, states: tf.Tensor) -> tf.Tensor:
        return -_dot(states, self.first) if self.antisymmetric else _dot(states, self.second) + self.bias


def _dot(vectors: tf.Tensor, weights: keras.Variable) -> tf.Tensor:
    return tf.reduce_sum(vectors * weights, axis=-1)


def trail_inputs(width: int, prefix: str = "") -> list[keras.KerasTensor]:
    """The features of each step, its worker's number from 1 (0 is unknown), and which steps are real."""
    return [
        keras.Input((None, width), name=f"{prefix}features"),
        keras.Input((None,), dtype="int32", name=f"{prefix}worker"),
        keras.Input((None,), dtype="bool", name=f"{prefix}mask"),
    ]


def tower(config: RankerConfig, width: int, workers: int) -> keras.Model:
    """Encodes a trail whose last step is the version itself."""
    features, worker, mask = inputs = trail_inputs(width)
    if config.tower == "residual_lstm":
        embedding = layers.Embedding(workers + 1, WORKER_DIMENSIONS, "zeros", name="workers")(worker)
        # An unknown worker is the zero vector, which the penalty makes the centre of the population.
        who = embedding * keras.ops.cast(keras.ops.expand_dims(worker > 0, -1), "float32")
    else:
        who = keras.ops.one_hot(worker, workers + 1)[..., 1:]
    steps = layers.Concatenate()([features, who])
    if config.tower == "dense":
        state = layers.Dense(config.units, "tanh", name="dense")(steps[:, -1])
    else:
        state = layers.LSTM(config.units, use_cudnn=False, name="lstm")(steps, mask=mask)
    if config.tower == "residual_lstm":
        state = layers.Concatenate()([state, steps[:, -1]])
    # A dense tower has no use for the mask, and a functional model must use all its inputs.
    state = state * keras.ops.cast(mask[:, -1:], "float32")
    return keras.Model(inputs, state, name="tower")


def siamese(config: RankerConfig, width: int, workers: int) -> keras.Model:
    """Maps two trails to the probability that the first is better."""
    first, second = trail_inputs(width, "first_"), trail_inputs(width, "second_")
    shared = tower(config, width, workers)
    head = PairHead(shared.output.shape[-1], config.antisymmetric, name="head")
    return keras.Model(
        [*first, *second], keras.ops.sigmoid(head(shared(first), shared(second))), name="siamese"
    )
