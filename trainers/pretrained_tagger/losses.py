"""The loss of a pretrained encoder's heads. Each segment trains only the heads that it has labels for."""

import tensorflow as tf

from models.pretrained_tagger import PretrainedTagger
from models.pretrained_tagger.edit_heads import gaps_of
from models.text.words import Words, split_words
from trainers.pretrained_tagger.encoding import training_dtype
from trainers.pretrained_tagger.lessons import Batch

# Weights beside that of a word's tag. Those of a segment are for each root of its length.
_GAP, _SOURCE, _HTER = 0.5, 0.5, 4.0
_WORD_ERRORS, _ERRORS, _RIVALS = (0.5, 0.6), (1.5, 1.8), (0.9, 0.7)


def summed_loss(tagger: PretrainedTagger, batch: Batch) -> tf.Tensor:
    source, words = split_words(batch.source, True), split_words(batch.translation, True)
    logits = tagger.encode_to_learn(source, words, training_dtype(tagger))
    return _edit_loss(batch, source, words, logits) + _error_loss(batch, source, words, logits)


def _edit_loss(batch: Batch, source: Words, words: Words, logits: dict[str, tf.Tensor]) -> tf.Tensor:
    # Post-edits say nothing of source words. One is taken to be BAD if its counterpart is.
    counterpart = tf.gather(tf.pad(batch.word, [[1, 1]], constant_values=float("nan")), logits["match"] + 1)
    # Where only the BAD words are known, that would make every source word BAD.
    is_derived = tf.math.is_nan(batch.source_word) & tf.gather(tf.math.is_nan(batch.bad_share), source.row)
    source_tags = tf.where(is_derived, counterpart, batch.source_word)
    share = tf.clip_by_value(words.mean(tf.sigmoid(logits["word"][:, 0])), 1e-4, 1 - 1e-4)

    def total(targets: tf.Tensor, scores: tf.Tensor, row: tf.Tensor, weight: tf.Tensor | float) -> tf.Tensor:
        shifted = scores + tf.gather(batch.edit_shift, row)
        return _cross_entropy(targets, shifted, weight * tf.gather(batch.edit_weight, row))

    lengths = tf.cast(words.lengths, tf.float32)
    segments = tf.range(tf.size(lengths))
    return (
        total(batch.word, logits["word"][:, 0], words.row, 1.0)
        + total(batch.gap, logits["gap"], gaps_of(words).row, _GAP)
        + total(source_tags, logits["source"], source.row, _SOURCE)
        + total(batch.hter, logits["hter"], segments, _HTER * tf.sqrt(lengths))
        + total(batch.bad_share, tf.math.log(share / (1 - share)), segments, lengths)
    )


def _error_loss(batch: Batch, source: Words, words: Words, logits: dict[str, tf.Tensor]) -> tf.Tensor:
    shift, root, errors = batch.error_shift[:, None], tf.sqrt(logits["pieces"])[:, None], logits["errors"]
    misordered = batch.worse * tf.nn.softplus(errors - errors[:, None])
    return (
        _cross_entropy(batch.word_errors, logits["word_errors"] + tf.gather(shift, words.row), _WORD_ERRORS)
        + _cross_entropy(
            batch.source_errors, logits["source_errors"] + tf.gather(shift, source.row), _WORD_ERRORS
        )
        + _cross_entropy(batch.errors, errors + shift, root * _ERRORS)
        + tf.reduce_sum(root * _RIVALS * tf.reduce_sum(misordered, axis=1))
    )


def _cross_entropy(targets: tf.Tensor, logits: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
    known = ~tf.math.is_nan(targets)
    losses = tf.nn.sigmoid_cross_entropy_with_logits(tf.where(known, targets, 0.0), logits)
    return tf.reduce_sum(tf.where(known, losses * weights, 0.0))
