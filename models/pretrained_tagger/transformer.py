"""The lower layers of a BERT-like encoder, frozen, with LoRA on the upper ones."""

from collections.abc import Callable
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
        # Something faster that answers for a trained encoder, from a chunk's `ids` and `real`.
        self.stand_in: Callable[[tf.Tensor, tf.Tensor], Any] | None = None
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

        def encoder_states(ids: tf.Tensor, real: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            return self.read(tf.cast(tf.gather(self.embeddings.value, ids), tf.float32), real, dtype)

        # In an export, this is a function of its own, which the int8 runner finds by its name and replaces.
        run = tf.function(encoder_states, autograph=False) if self.merged else encoder_states
        return (self.stand_in or run)(chunk.ids, chunk.real)

    def read(self, pieces: tf.Tensor, real: tf.Tensor, dtype: tf.DType) -> tuple[tf.Tensor, tf.Tensor]:
        """As `call`, from the embeddings [B, L, width] of the pieces."""
        places, length, width = tf.size(real), tf.shape(real)[1], self.shape.width
        embedded = pieces + self.positions.value[:length]
        # oneDNN, which runs bfloat16, builds kernels for each number of rows. Spare rows keep those few.
        spare = 0 if dtype == tf.float32 else -places % 48
        states = [self.norm(tf.pad(tf.reshape(embedded, [-1, width]), [[0, spare], [0, 0]]))]
        padding = tf.cast(tf.where(real, 0.0, -1e9)[:, None, None], dtype)
        for block in self.blocks:
            states.append(block(states[-1], padding, merged=self.merged))
        middle, top = (
            tf.reshape(states[layer][:places], [-1, length, width])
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
