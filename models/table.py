"""A lookup table held in weights, so that it is saved and exported like any other layer."""

import keras
import numpy as np
import tensorflow as tf

from models.hashing import salt

_SALTS = np.array([salt("first slot"), salt("second slot")])


class Table(keras.layers.Layer):
    """Maps 64-bit keys to `width` numbers, and an unknown key to zeros.

    It is a cuckoo hash table: a key is in one of two slots, so a look-up costs the same at any size.
    """

    def __init__(self, size: int, width: int, **kwargs: object) -> None:
        super().__init__(**kwargs)
        self.size, self.width = size, width
        self.keys = self.add_weight((size,), "zeros", "int64", trainable=False, name="keys")
        # The last row stays zero, for unknown keys.
        self.rows = self.add_weight((size + 1, width), "zeros", trainable=False, name="rows")
        self.built = True

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray) -> "Table":
        """Builds a table of distinct `keys` [K] and their `values` [K, width]."""
        size = int(2.2 * len(keys)) + 16
        while (held := _place(keys, size)) is None:
            size += size // 8
        table = cls(size, values.shape[1])
        table.keys.assign(np.append(keys, 0)[held])
        table._held = np.append(held, -1)
        table.fill(values)
        return table

    def fill(self, values: np.ndarray) -> None:
        """Replaces the values of a table built by `of`, in the order of its keys."""
        self.rows.assign(np.pad(values.astype(np.float32), [(0, 1), (0, 0)])[self._held])

    def call(self, keys: tf.Tensor) -> tf.Tensor:
        """[...] -> [..., width]."""
        slot = tf.constant(self.size, tf.int64)
        for candidate in _slots(keys, self.size, tf.bitwise.right_shift):
            slot = tf.where(tf.gather(self.keys.value, candidate) == keys, candidate, slot)
        return tf.gather(self.rows.value, slot)


def _slots(keys: tf.Tensor, size: int, shift: np.ufunc) -> list[tf.Tensor]:
    # The top half of a product is a signed 32-bit fraction; scaling it needs no division.
    fractions = [shift(keys * multiplier, np.int64(32)) + 2**31 for multiplier in _SALTS]
    return [shift(fraction * size, np.int64(32)) for fraction in fractions]


def _place(keys: np.ndarray, size: int) -> np.ndarray | None:
    """Returns the index of the key in each slot, -1 for an empty one, or None if they do not all fit."""
    first, second = _slots(keys, size, np.right_shift)
    held = np.full(size, -1, dtype=np.int32)
    moving, target = np.arange(len(keys)), first
    for _ in range(500):
        if not len(moving):
            return held
        evicted = held[target]
        held[target] = moving
        won = held[target] == moving
        moving = np.where(won, evicted, moving)
        moving, target = moving[moving >= 0], target[moving >= 0]
        target = first[moving] + second[moving] - target
    return None
