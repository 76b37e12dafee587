"""The lower layers of a BERT-like encoder, frozen, with LoRA (Hu et al., 2022) on the upper ones.

Keras's own LoRA differentiates through the whole kernel, which makes the backward pass twice as long.
"""

import dataclasses
import math
from collections.abc import Callable, Iterator
from typing import Any

import keras
import numpy as np
import tensorflow as tf


@dataclasses.dataclass(frozen=True)
class Shape:
    vocabulary: int
    positions: int
    width: int
    heads: int
    inner_width: int
    epsilon: float


class Affine(keras.layers.Layer):
    """A frozen dense layer. With a `rank`, it learns a change of its kernel as the product `down @ up`."""

    def __init__(self, inputs: int, outputs: int, rank: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.kernel = self.add_weight((inputs, outputs), "zeros", trainable=False, name="kernel")
        self.bias = self.add_weight((outputs,), "zeros", trainable=False, name="bias")
        self.rank = rank
        if rank:
            spread = keras.initializers.RandomNormal(stddev=inputs**-0.5)
            self.down = self.add_weight((inputs, rank), spread, name="down")
            self.up = self.add_weight((rank, outputs), "zeros", name="up")
        self.built = True

    def apply(self, inputs: tf.Tensor, merged: bool) -> tf.Tensor:
        outputs = tf.nn.bias_add(tf.matmul(inputs, _like(self.kernel, inputs)), _like(self.bias, inputs))
        if self.rank and not merged:
            outputs += tf.matmul(tf.matmul(inputs, _like(self.down, inputs)), _like(self.up, inputs))
        return outputs


class Norm(keras.layers.Layer):
    """Frozen layer normalisation."""

    def __init__(self, shape: Shape, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._epsilon = shape.epsilon
        self.gamma = self.add_weight((shape.width,), "ones", trainable=False, name="gamma")
        self.beta = self.add_weight((shape.width,), "zeros", trainable=False, name="beta")
        self.built = True

    def apply(self, inputs: tf.Tensor) -> tf.Tensor:
        return _standardised(inputs, self._epsilon) * self.gamma.value + self.beta.value


class Block(keras.layers.Layer):
    def __init__(self, shape: Shape, rank: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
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

    def apply(self, states: tf.Tensor, padding: tf.Tensor, merged: bool) -> tf.Tensor:
        """Maps [B × L + spare, width] to the same. `padding` [B, 1, 1, L] is added to the attention's scores.

        Products are taken in the type of `padding`. The states themselves stay in single precision.
        """
        dtype = padding.dtype
        size = self._width // self._heads
        projected = self.query_key_value.apply(tf.cast(states, dtype), merged)[: tf.size(padding)]
        parts = tf.reshape(projected, [-1, tf.shape(padding)[-1], 3, self._heads, size])
        query, key, value = tf.unstack(tf.transpose(parts, [2, 0, 3, 1, 4]), num=3)
        weights = tf.nn.softmax(tf.matmul(query, key, transpose_b=True) * size**-0.5 + padding)
        mixed = tf.reshape(tf.transpose(tf.matmul(weights, value), [0, 2, 1, 3]), [-1, self._width])
        mixed = tf.pad(mixed, [[0, tf.shape(states)[0] - tf.size(padding)], [0, 0]])
        states = self.attention_norm.apply(
            tf.cast(self.attention_output.apply(mixed, merged), tf.float32) + states
        )
        inner = _gelu(self.widen.apply(tf.cast(states, dtype), merged))
        return self.output_norm.apply(tf.cast(self.narrow.apply(inner, merged), tf.float32) + states)


class Transformer(keras.layers.Layer):
    """Args:
    merged: whether the kernels already hold LoRA's changes, as they do once training is over.
    """

    def __init__(
        self, shape: Shape, layers: int, adapted_layers: int, rank: int, merged: bool, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.shape, self.merged = shape, merged
        # The embeddings are most of the weights, and half precision is what they were trained in.
        self.embeddings = self.add_weight(
            (shape.vocabulary, shape.width),
            "zeros",
            "float16",
            trainable=False,
            autocast=False,
            name="embeddings",
        )
        self.positions = self.add_weight(
            (shape.positions, shape.width), "zeros", trainable=False, name="positions"
        )
        self.norm = Norm(shape)
        self.blocks = [Block(shape, rank if i >= layers - adapted_layers else 0) for i in range(layers)]
        self.built = True

    def encode(self, ids: tf.Tensor, real: tf.Tensor, dtype: tf.DType = tf.float32) -> tf.Tensor:
        """Maps ids [B, L] to [B, L, width]."""
        length, width = tf.shape(ids)[1], self.shape.width
        embedded = tf.cast(tf.gather(self.embeddings.value, ids), tf.float32) + self.positions.value[:length]
        # oneDNN, which runs bfloat16, builds kernels for each number of rows. Spare rows keep those few.
        spare = -tf.size(ids) % (1 if dtype == tf.float32 else 48)
        states = self.norm.apply(tf.pad(tf.reshape(embedded, [-1, width]), [[0, spare], [0, 0]]))
        padding = tf.cast(tf.where(real, 0.0, -1e9)[:, None, None], dtype)
        for block in self.blocks:
            states = block.apply(states, padding, self.merged)
        return tf.reshape(states[: tf.size(ids)], [-1, length, width])

    def frozen_variables(self) -> Iterator[keras.Variable]:
        """Yields the pretrained weights, in the order of `pretrained_weights`."""
        yield from (self.embeddings, self.positions, self.norm.gamma, self.norm.beta)
        for block in self.blocks:
            for affine in block.affines:
                yield from (affine.kernel, affine.bias)
            for norm in (block.attention_norm, block.output_norm):
                yield from (norm.gamma, norm.beta)

    def merge(self) -> None:
        """Adds LoRA's changes to the kernels, so that they cost nothing to run."""
        for affine in (affine for block in self.blocks for affine in block.affines if affine.rank):
            affine.kernel.assign_add(tf.matmul(affine.down.value, affine.up.value))
        self.merged = True


def shape_of(backbone: Any) -> Shape:
    """`backbone` is keras-hub's XLMRobertaBackbone or BertBackbone."""
    return Shape(
        backbone.vocabulary_size,
        backbone.max_sequence_length,
        backbone.hidden_dim,
        backbone.num_heads,
        backbone.intermediate_dim,
        backbone.embeddings_layer_norm.epsilon,
    )


def pretrained_weights(backbone: Any, layers: int) -> Iterator[np.ndarray]:
    """Yields the weights of a backbone's lowest layers."""
    yield backbone.token_embedding.embeddings.numpy().astype(np.float16, copy=False)
    yield from (weights.astype(np.float32) for weights in _layer_weights(backbone, layers))


def _layer_weights(backbone: Any, layers: int) -> Iterator[np.ndarray]:
    if hasattr(backbone, "segment_embedding"):
        yield backbone.position_embedding.get_weights()[0] + backbone.segment_embedding.get_weights()[0][0]
    else:
        yield backbone.embeddings.position_embedding.get_weights()[0]
    yield from backbone.embeddings_layer_norm.get_weights()
    width = backbone.hidden_dim
    for layer in backbone.transformer_layers[:layers]:
        # keras-hub lists a layer's weights as: query, key, value, output, both norms, widen, narrow.
        attention, rest = layer.get_weights()[:8], layer.get_weights()[8:]
        yield np.hstack([kernel.reshape(width, width) for kernel in attention[0:6:2]])
        yield np.concatenate([bias.ravel() for bias in attention[1:6:2]])
        yield from (attention[6].reshape(width, width), attention[7])
        yield from (*rest[4:], *rest[:4])


def _like(variable: keras.Variable, inputs: tf.Tensor) -> tf.Tensor:
    return tf.cast(variable.value, inputs.dtype)


# The gradients that TensorFlow derives for the next two make several more passes over large tensors.


@tf.custom_gradient
def _gelu(inputs: tf.Tensor) -> tuple[tf.Tensor, Callable[[tf.Tensor], tf.Tensor]]:
    gate = 0.5 * (tf.math.erf(inputs * math.sqrt(0.5)) + 1.0)

    def gradient(upstream: tf.Tensor) -> tf.Tensor:
        density = tf.exp(tf.square(inputs) * -0.5 - 0.5 * math.log(2 * math.pi))
        return upstream * (density * inputs + gate)

    return inputs * gate, gradient


def _standardised(inputs: tf.Tensor, epsilon: float) -> tf.Tensor:
    @tf.custom_gradient
    def standardise(values: tf.Tensor) -> tuple[tf.Tensor, Callable[[tf.Tensor], tf.Tensor]]:
        centred = values - _row_mean(values)
        scale = tf.math.rsqrt(_row_mean(tf.square(centred)) + epsilon)
        result = centred * scale
        return result, lambda up: (up - _row_mean(up) - result * _row_mean(up * result)) * scale

    return standardise(inputs)


def _row_mean(values: tf.Tensor) -> tf.Tensor:
    return tf.reduce_mean(values, axis=1, keepdims=True)
