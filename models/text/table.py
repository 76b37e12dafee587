"""A lookup table held in weights, so that it is saved and exported like any other layer."""

import itertools

import keras
import numpy as np
import tensorflow as tf

from models.text.hashing import salt

_KEYS_A_BUCKET = 3
_LOAD = 0.7
_BUCKETING = np.int64(salt("bucketing"))


class Table(keras.layers.Layer):
    """Maps 64-bit keys to `width` numbers, and an unknown key to zeros.

    Look-ups are most of the tagger's time, and cache misses most of theirs. So the hash is perfect: each
    small bucket of keys has a multiplier that sends them to free slots, and a look-up reads one row.
    The row starts with 24 bits of its key, which tell an unknown key from it.
    """

    def __init__(self, size: int, width: int, **kwargs: object) -> None:
        """`size` is the number of keys."""
        super().__init__(**kwargs)
        self.size, self.width = size, width
        self._buckets, self._slots = size // _KEYS_A_BUCKET + 1, int(size / _LOAD) + 16
        self.multipliers = self.add_weight(
            (self._buckets,), "zeros", "int64", trainable=False, name="multipliers"
        )
        self.rows = self.add_weight((self._slots, 1 + width), "zeros", trainable=False, name="rows")
        self.built = True

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray) -> "Table":
        """Builds a table of distinct `keys` [K] and their `values` [K, width]."""
        if (np.diff(np.sort(keys)) == 0).any():
            raise ValueError("The keys of a table must be distinct.")
        table = cls(len(keys), values.shape[1])
        bucket = _scaled(keys * _BUCKETING, table._buckets)
        multipliers = _multipliers(keys, bucket, table._buckets, table._slots)
        table.multipliers.assign(multipliers)
        table._slot_of, table._marks = _scaled(keys * multipliers[bucket], table._slots), keys >> 40
        table.fill(values)
        return table

    def fill(self, values: np.ndarray) -> None:
        """Replaces the values of a table built by `of`, in the order of its keys."""
        rows = np.zeros(self.rows.shape, np.float32)
        rows[self._slot_of] = np.column_stack([self._marks, values])
        self.rows.assign(rows)

    def call(self, keys: tf.Tensor) -> tf.Tensor:
        """[...] -> [..., width]."""
        shift, flat = tf.bitwise.right_shift, tf.reshape(keys, [-1])
        multiplier = tf.gather(self.multipliers.value, _scaled(flat * _BUCKETING, self._buckets, shift))
        rows = tf.gather(self.rows.value, _scaled(flat * multiplier, self._slots, shift))
        mark, *columns = tf.unstack(rows, axis=1)
        found = tf.cast(mark == tf.cast(shift(flat, np.int64(40)), tf.float32), tf.float32)
        values = tf.stack([column * found for column in columns], axis=1)
        return tf.reshape(values, tf.concat([tf.shape(keys), [self.width]], axis=0))


def _scaled(hashes: tf.Tensor, size: int, shift: np.ufunc = np.right_shift) -> tf.Tensor:
    """Maps hashes to [0, size). Their top half is a signed fraction, so this needs no division."""
    return shift((shift(hashes, np.int64(32)) + 2**31) * size, np.int64(32))


def _multipliers(keys: np.ndarray, bucket: np.ndarray, buckets: int, slots: int) -> np.ndarray:
    """Places the fullest buckets first, while there is room. Buckets of one size try together."""
    multipliers, sizes = np.ones(buckets, np.int64), np.bincount(bucket, minlength=buckets)
    taken, claims = np.zeros(slots, bool), np.zeros(slots, np.int32)
    by_bucket, starts = keys[np.argsort(bucket)], np.cumsum(sizes) - sizes
    for size in np.unique(sizes[sizes > 0])[::-1]:
        waiting = np.flatnonzero(sizes == size)
        members = by_bucket[starts[waiting, None] + np.arange(size)]
        for attempt in itertools.count():
            multiplier = np.int64(salt(f"attempt {attempt}"))
            wanted = _scaled(members * multiplier, slots)
            free = np.flatnonzero(~taken[wanted].any(axis=1))
            wanted = wanted[free]
            claim = np.arange(wanted.size, dtype=np.int32).reshape(wanted.shape)
            claims[wanted] = claim
            won = (claims[wanted] == claim).all(axis=1)
            taken[wanted[won]], multipliers[waiting[free[won]]] = True, multiplier
            waiting, members = np.delete(waiting, free[won]), np.delete(members, free[won], axis=0)
            if not len(waiting):
                break
    return multipliers
