"""The cost-sensitive classifier, and the greedy decoder that applies it from left to right."""

import keras
import tensorflow as tf

from models.tagging import tag_history

# Indicator features are hashed to this many bits.
INDICATOR_BITS = 19


class CostSensitiveHead(keras.layers.Layer):
    """A linear score of how much more OK would cost than BAD. A word is BAD if its score is above 0.

    The score is the sum of an observed part, computed once a word, and a structural part.

    Args:
        feature_set: the structural features, as `tag_history.structural_features` names them.
        width: the size of the encoder's output, or None to read the indices of the paper's features.
    """

    def __init__(self, feature_set: str, width: int | None, **kwargs: object) -> None:
        super().__init__(**kwargs)
        self._sparse = width is None
        self._features = tag_history.structural_features(feature_set)
        self.observed = self.add_weight((width or 2**INDICATOR_BITS,), "zeros", name="observed")
        self.structural = self.add_weight((self._features.shape[1],), "zeros", name="structural")
        self.bias = self.add_weight((), "zeros", name="bias")
        self.built = True

    def call(self, features: tf.Tensor) -> tf.Tensor:
        """Returns the observed part [N] for features [N, F]."""
        weights = tf.convert_to_tensor(self.observed)
        terms = tf.gather(weights, features) if self._sparse else features * weights
        return tf.reduce_sum(terms, axis=-1) + self.bias

    def state_scores(self) -> tf.Tensor:
        """Returns the structural part for every state."""
        return tf.reduce_sum(self._features * tf.convert_to_tensor(self.structural), axis=1)

    def decode(self, observed: tf.Tensor) -> tf.Tensor:
        """Returns the whole scores [B, W] along the greedy path, from the observed parts [B, W]."""
        state_scores = self.state_scores()

        def step(previous: tuple[tf.Tensor, tf.Tensor], column: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            state = previous[0]
            score = column + tf.gather(state_scores, state)
            return tf.gather(tag_history.NEXT, 2 * state + tf.cast(score > 0, tf.int32)), score

        # A scan over no steps fails, and a batch may have no words, so there is one spare step.
        columns = tf.transpose(tf.pad(observed, [[0, 0], [0, 1]]))
        start = tf.fill(tf.shape(observed)[:1], tag_history.START)
        _, scores = tf.scan(step, columns, (start, columns[0]))
        return tf.transpose(scores)[:, :-1]
