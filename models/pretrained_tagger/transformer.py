"""The lower layers of a BERT-like encoder, frozen, with LoRA on the upper ones."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from models.pretrained_tagger.blocks import Block, Norm, Shape
from models.pretrained_tagger.windows import Chunk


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

    def call(self, chunk: Chunk, *, dtype: tf.DType = tf.float32) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the states [B, L, width] two thirds of the way up, and those at the top."""
        ids, width = chunk.ids, self.shape.width
        pieces = tf.cast(tf.gather(self.embeddings.value, ids), tf.float32)
        embedded = pieces + self.positions.value[: tf.shape(ids)[1]]
        # oneDNN, which runs bfloat16, builds kernels for each number of rows. Spare rows keep those few.
        spare = -tf.size(ids) % (1 if dtype == tf.float32 else 48)
        states = [self.norm(tf.pad(tf.reshape(embedded, [-1, width]), [[0, spare], [0, 0]]))]
        padding = tf.cast(tf.where(chunk.real, 0.0, -1e9)[:, None, None], dtype)
        for block in self.blocks:
            states.append(block(states[-1], padding, merged=self.merged))
        middle, top = (
            tf.reshape(states[layer][: tf.size(ids)], [-1, tf.shape(ids)[1], width])
            for layer in (round(2 * len(self.blocks) / 3), -1)
        )
        return middle, top

    def save_own_variables(self, store: dict[str, np.ndarray]) -> None:
        """Stores what Keras would, without the further copy of the embeddings that it would make."""
        for number, variable in enumerate([self.embeddings, self.positions]):
            store[str(number)] = np.asarray(variable.value.read_value_no_copy())

    def set_merged(self, merged: bool) -> None:
        """Adds LoRA's changes to the kernels, where they cost nothing to run, or takes them out again."""
        if merged != self.merged:
            for affine in (affine for block in self.blocks for affine in block.affines if affine.rank):
                change = tf.matmul(affine.down.value, affine.up.value)
                affine.kernel.assign_add(change if merged else -change)
        self.merged = merged
