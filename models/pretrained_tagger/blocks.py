"""One frozen transformer block, with LoRA (Hu et al., 2022) on its dense layers.

Keras's own LoRA differentiates through the whole kernel, which makes the backward pass twice as long.
"""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf


@dataclasses.dataclass(frozen=True)
class Shape:
    vocabulary: int
    positions: int
    width: int
    heads: int
    inner_width: int
    epsilon: float
    # The entries of a WordPiece vocabulary, or 0 for an encoder that reads SentencePiece.
    word_pieces: int = 0


class Affine(keras.layers.Layer):
    """A frozen dense layer. With a `rank`, it learns a change of its kernel as the product `down @ up`."""

    def __init__(self, inputs: int, outputs: int, rank: int, **kwargs: Any) -> None:
        super().__init__(autocast=False, **kwargs)
        self.kernel = self.add_weight((inputs, outputs), "zeros", trainable=False, name="kernel")
        self.bias = self.add_weight((outputs,), "zeros", trainable=False, name="bias")
        self.rank = rank
        if rank:
            spread = keras.initializers.RandomNormal(stddev=inputs**-0.5)
            self.down = self.add_weight((inputs, rank), spread, name="down")
            self.up = self.add_weight((rank, outputs), "zeros", name="up")
        self.built = True

    def call(self, inputs: tf.Tensor, *, merged: bool) -> tf.Tensor:
        outputs = tf.nn.bias_add(tf.matmul(inputs, _like(self.kernel, inputs)), _like(self.bias, inputs))
        if self.rank and not merged:
            outputs += tf.matmul(tf.matmul(inputs, _like(self.down, inputs)), _like(self.up, inputs))
        return outputs


class Norm(keras.layers.Layer):
    """Frozen layer normalisation."""

    def __init__(self, shape: Shape, **kwargs: Any) -> None:
        super().__init__(autocast=False, **kwargs)
        self._epsilon = shape.epsilon
        self.gamma = self.add_weight((shape.width,), "ones", trainable=False, name="gamma")
        self.beta = self.add_weight((shape.width,), "zeros", trainable=False, name="beta")
        self.built = True

    def call(self, inputs: tf.Tensor) -> tf.Tensor:
        return standardised(inputs, self._epsilon) * self.gamma.value + self.beta.value


class Block(keras.layers.Layer):
    def __init__(self, shape: Shape, rank: int, **kwargs: Any) -> None:
        super().__init__(autocast=False, **kwargs)
        self._heads, self._width = shape.heads, shape.width
        self.query_key_value = Affine(shape.width, 3 * shape.width, rank)
        self.attention_output = Affine(shape.width, shape.width, rank)
        self.attention_norm = Norm(shape)
        self.widen = Affine(shape.width, shape.inner_width, rank)
        self.narrow = Affine(shape.inner_width, shape.width, rank)
        self.output_norm = Norm(shape)
        self.built = True

    @property
    def affines(self) -> list[Affine]:
        return [self.query_key_value, self.attention_output, self.widen, self.narrow]

    def call(self, states: tf.Tensor, padding: tf.Tensor, *, merged: bool) -> tf.Tensor:
        """Maps [B × L + spare, width] to the same. `padding` [B, 1, 1, L] is added to the attention's scores.

        Products are taken in the type of `padding`. The states themselves stay in single precision.
        """
        dtype, places = padding.dtype, tf.shape(padding)[0] * tf.shape(padding)[-1]
        size = self._width // self._heads
        projected = self.query_key_value(tf.cast(states, dtype), merged=merged)[:places]
        parts = tf.reshape(projected, [-1, tf.shape(padding)[-1], 3, self._heads, size])
        query, key, value = tf.unstack(tf.transpose(parts, [2, 0, 3, 1, 4]), num=3)
        weights = tf.nn.softmax(tf.matmul(query, key, transpose_b=True) * size**-0.5 + padding)
        mixed = tf.reshape(tf.transpose(tf.matmul(weights, value), [0, 2, 1, 3]), [-1, self._width])
        mixed = tf.pad(mixed, [[0, tf.shape(states)[0] - places], [0, 0]])
        states = self.attention_norm(
            tf.cast(self.attention_output(mixed, merged=merged), tf.float32) + states
        )
        inner = gelu(self.widen(tf.cast(states, dtype), merged=merged))
        return self.output_norm(tf.cast(self.narrow(inner, merged=merged), tf.float32) + states)


def _like(variable: keras.Variable, inputs: tf.Tensor) -> tf.Tensor:
    return tf.cast(variable.value, inputs.dtype)


# The gradients that TensorFlow derives for the next two make several more passes over large tensors.


@tf.custom_gradient
def gelu(inputs: tf.Tensor) -> tuple[tf.Tensor, Callable[[tf.Tensor], tf.Tensor]]:
    gate = 0.5 * (tf.math.erf(inputs * math.sqrt(0.5)) + 1.0)

    def gradient(upstream: tf.Tensor) -> tf.Tensor:
        density = tf.exp(tf.square(inputs) * -0.5 - 0.5 * math.log(2 * math.pi))
        return upstream * (density * inputs + gate)

    return inputs * gate, gradient


def standardised(inputs: tf.Tensor, epsilon: float) -> tf.Tensor:
    @tf.custom_gradient
    def standardise(values: tf.Tensor) -> tuple[tf.Tensor, Callable[[tf.Tensor], tf.Tensor]]:
        centred = values - _row_mean(values)
        scale = tf.math.rsqrt(_row_mean(tf.square(centred)) + epsilon)
        result = centred * scale
        return result, lambda up: (up - _row_mean(up) - result * _row_mean(up * result)) * scale

    return standardise(inputs)


def _row_mean(values: tf.Tensor) -> tf.Tensor:
    return tf.reduce_mean(values, axis=1, keepdims=True)
