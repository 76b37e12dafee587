"""The outputs that every tagger has."""

import tensorflow as tf

from models.text.words import Words


def word_outputs(
    source: Words, words: Words, scores: tf.Tensor, probability: tf.Tensor, hter: tf.Tensor
) -> dict[str, tf.Tensor]:
    """Returns the outputs that every tagger has. An empty translation's HTER is known without a model."""
    return {
        "length": words.lengths,
        "hter": tf.where(words.lengths > 0, hter, tf.cast(source.lengths > 0, tf.float32)),
        "words": words.padded(words.text),
        "starts": words.padded(words.starts),
        "ends": words.padded(words.ends),
        "tags": words.padded(tf.cast(scores > 0, tf.int32)),
        "bad_probability": words.padded(probability),
    }


def logistic(inputs: tf.Tensor, fit: tf.Tensor) -> tf.Tensor:
    """`fit` holds a slope for each column of `inputs`, and then an intercept."""
    weights = tf.convert_to_tensor(fit)
    return tf.sigmoid(tf.reduce_sum(inputs * weights[:-1], axis=1) + weights[-1])
