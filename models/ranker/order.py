"""From the logits of all pairs to the outputs of a ranker. Arrays are padded, with V versions a sentence."""

import tensorflow as tf

# A logit this close to 0 is a draw, so that rounding cannot decide between equal versions.
_DRAW = 1e-5
# A version that passes the checks beats a faulty one by at least this logit, which is 95%.
_LEAST_LEAD = 3.0


def with_faulty_below(logits: tf.Tensor, faulty: tf.Tensor, real: tf.Tensor) -> tf.Tensor:
    """Lowers all faulty versions [B, V] of a sentence alike, as far as it takes for each of them to lose."""
    against_sound = faulty[:, :, None] & (real & ~faulty)[:, None, :]
    lead = tf.maximum(logits, -tf.linalg.matrix_transpose(logits)) + _LEAST_LEAD
    drop = tf.nn.relu(tf.reduce_max(tf.where(against_sound, lead, 0.0), axis=[1, 2]))
    lowered = drop[:, None] * tf.cast(faulty, tf.float32)
    return logits - (lowered[:, :, None] - lowered[:, None, :])


def rank_by_wins(logits: tf.Tensor, real: tf.Tensor, first: tf.Tensor) -> dict[str, tf.Tensor]:
    """Turns the logits [B, V, V] into the signature's outputs, which are 0 at padding.

    Versions that have the same `first` [B, V] position are one candidate: they draw, and stand together.
    """
    pair = real[:, :, None] & real[:, None, :]
    position = tf.range(tf.shape(real)[1])
    rivals = pair & (first[:, :, None] != first[:, None, :])
    logits = tf.where(rivals & (tf.abs(logits) > _DRAW), logits, 0.0)
    wins = tf.reduce_sum(tf.cast(logits > 0, tf.int32), axis=2)
    # The later candidate wins a tie, and the later of its copies comes first.
    merit = (wins * tf.size(position) + first) * tf.size(position) + position
    ahead = pair & (merit[:, None, :] > merit[:, :, None])
    # Summed in double precision, so that the amount of padding cannot show in the result.
    counted = tf.cast(real & (first == position), tf.float64)[:, None, :]
    margins = tf.cast(logits - tf.linalg.matrix_transpose(logits), tf.float64) * counted
    return {
        "score": tf.cast(
            tf.reduce_sum(margins, axis=2) / (2 * tf.maximum(tf.reduce_sum(counted, axis=2), 1)), tf.float32
        ),
        "wins": wins,
        "rank": tf.where(real, 1 + tf.reduce_sum(tf.cast(ahead, tf.int32), axis=2), 0),
        "preference": tf.where(pair, tf.sigmoid(logits), 0.0),
    }
