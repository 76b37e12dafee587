"""64-bit keys for words and for combinations of words, so that features need no vocabulary."""

import hashlib
from collections.abc import Mapping, Sequence

import numpy as np
import tensorflow as tf


def salt(name: str) -> int:
    """Returns an odd 64-bit number that depends on `name` alone."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], "little", signed=True) | 1


def text_keys(texts: tf.Tensor) -> tf.Tensor:
    return tf.strings.to_hash_bucket_fast(texts, 2**63 - 1)


def joined(first: tf.Tensor, second: tf.Tensor) -> tf.Tensor:
    """Returns the key of an ordered pair. The arithmetic wraps, alike on tensors and on NumPy arrays."""
    return first * np.int64(salt("pair")) + second


def first_with_key(keys: tf.Tensor) -> tf.Tensor:
    """Returns for each key [N] the place where it first stands."""
    distinct, index = tf.unique(keys)
    return tf.gather(tf.math.unsorted_segment_min(tf.range(tf.size(keys)), index, tf.size(distinct)), index)


def count_in_group(keys: tf.Tensor, group: tf.Tensor, weights: tf.Tensor | None = None) -> tf.Tensor:
    """Returns for each key how often it stands in its group, or the sum of the `weights` there."""
    distinct, index = tf.unique(joined(keys, tf.cast(group, tf.int64)))
    weights = tf.ones_like(index, tf.float32) if weights is None else weights
    return tf.gather(tf.math.unsorted_segment_sum(weights, index, tf.size(distinct)), index)


def found_in_group(
    keys: tf.Tensor, group: tf.Tensor, others: tf.Tensor, others_group: tf.Tensor
) -> tf.Tensor:
    """Tells for each key whether it is among the `others` of its group."""
    is_other = tf.concat([tf.zeros_like(group, tf.float32), tf.ones_like(others_group, tf.float32)], axis=0)
    times = count_in_group(tf.concat([keys, others], 0), tf.concat([group, others_group], 0), is_other)
    return times[: tf.size(keys)] > 0


def template_keys(columns: Mapping[str, tf.Tensor], templates: Sequence[str]) -> tf.Tensor:
    """Returns keys [N, len(templates)]. A template names the `columns` [N] that it joins, such as "a b"."""
    keys = []
    for template in templates:
        terms = [columns[name] * np.int64(salt(f"{template}: {name}")) for name in template.split()]
        keys.append(sum(terms, np.int64(salt(template))))
    return tf.transpose(tf.stack(keys))


def buckets(keys: tf.Tensor, bits: int) -> tf.Tensor:
    """Spreads keys over [0, 2**bits)."""
    top = tf.bitwise.right_shift(keys * np.int64(salt("bucket")), np.int64(64 - bits))
    return tf.cast(tf.bitwise.bitwise_and(top, np.int64(2**bits - 1)), tf.int32)
