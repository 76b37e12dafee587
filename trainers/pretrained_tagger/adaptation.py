"""Trains a pretrained encoder's LoRA weights and the heads on the gold tags, with cross-entropy."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from configs import processor
from corpora.batching import batches_by_size
from corpora.tagging.segments import Segment, sample, split_at_spaces
from models.pretrained_tagger import PretrainedTagger
from models.text.words import split_words
from trainers.run.descent import Descent
from trainers.run.stage import Stage

_STEPS_A_CHECKPOINT = 100
_WARM_UP = 0.05
_DEV_SEGMENTS = 700
# The weights of the other losses beside that of the words. HTER's is for each root of a segment's length.
_GAP, _SOURCE, _HTER = 0.5, 0.5, 4.0
_UNKNOWN = 2
_TEXTS, _NUMBERS = tf.TensorSpec([None], tf.string), tf.TensorSpec([None])


class Batch(NamedTuple):
    """B tokenized segments, with their tags one segment after another. A tag may be `_UNKNOWN`."""

    source: tf.Tensor
    translation: tf.Tensor
    word: tf.Tensor
    gap: tf.Tensor
    source_word: tf.Tensor
    hter: tf.Tensor

    @classmethod
    def of(cls, segments: Sequence[Segment]) -> "Batch":
        unknown = bytes([_UNKNOWN])
        tags = (
            (s.tags or b"" for s in segments),
            (s.gap_tags or unknown * (len(s.tags or b"") + 1) for s in segments),
            (s.source_tags or unknown * len(split_at_spaces(s.source)) for s in segments),
        )
        texts = [s.source for s in segments], [s.translation for s in segments]
        targets = [*(list(b"".join(rows)) for rows in tags), [s.hter for s in segments]]
        return cls._make([*map(tf.constant, texts), *(tf.constant(values, tf.float32) for values in targets)])


_BATCH = Batch(_TEXTS, _TEXTS, _NUMBERS, _NUMBERS, _NUMBERS, _NUMBERS)


def summed_loss(tagger: PretrainedTagger, batch: Batch, dtype: tf.DType) -> tf.Tensor:
    source, words = split_words(batch.source, True), split_words(batch.translation, True)
    logits = tagger.encode_to_learn(source, words, dtype)
    # Post-edits say nothing of source words. One is taken to be BAD if its counterpart is.
    counterpart = tf.gather(tf.pad(batch.word, [[1, 1]], constant_values=_UNKNOWN), logits["match"] + 1)
    source_tags = tf.where(batch.source_word == _UNKNOWN, counterpart, batch.source_word)

    def total(targets: tf.Tensor, scores: tf.Tensor, weights: tf.Tensor | float) -> tf.Tensor:
        losses = weights * tf.nn.sigmoid_cross_entropy_with_logits(targets, scores)
        return tf.reduce_sum(tf.where(targets == _UNKNOWN, 0.0, losses))

    return (
        total(batch.word, logits["word"][:, 0], 1.0)
        + total(batch.gap, logits["gap"], _GAP)
        + total(source_tags, logits["source"], _SOURCE)
        + total(batch.hter, logits["hter"], _HTER * tf.sqrt(tf.cast(words.lengths, tf.float32)))
    )


def adapt(
    tagger: PretrainedTagger, train: Sequence[Segment], dev: Sequence[Segment], folder: Path | None
) -> Stage:
    """Keeps the epoch with the lowest dev loss. The segments are tokenized and labelled."""
    config = tagger.settings
    dtype = tf.bfloat16 if processor.trains_in_bfloat16(config) else tf.float32
    variables = [variable for variable in tagger.encoder_variables if variable.trainable]
    optimizer = keras.optimizers.Adam(config.encoder_learning_rate, beta_2=0.99, global_clipnorm=1.0)

    def loss(batch: Batch) -> tf.Tensor:
        return summed_loss(tagger, batch, dtype)

    def inputs(rows: np.ndarray) -> list[Batch]:
        return [Batch.of([train[row] for row in rows])]

    descent, measure = (
        Descent(optimizer, variables, loss, [_BATCH]),
        tf.function(loss, [_BATCH], autograph=False),
    )
    dev = sample(dev, _DEV_SEGMENTS, config.seed)
    dev_batches = next(_epochs(tagger, dev))
    rounds = list(_rounds(tagger, train))
    steps = sum(len(batches) for _, batches, _ in rounds)
    kept = tagger.encoder_variables
    stage = Stage(folder, "encoder", len(rounds), [*kept, *descent.variables], kept)
    for number in stage.remaining():
        first, batches, ends_epoch = rounds[number - 1]
        done = (first + np.arange(len(batches)) + 0.5) / steps
        rates = config.encoder_learning_rate * np.minimum(done / _WARM_UP, 1 - done)
        total = sum(
            descent.step(rows, inputs, config.batch_pieces, rate)
            for rows, rate in zip(batches, rates, strict=True)
        )
        scores = {
            "train_loss": total * config.batch_pieces / _words(train[row] for rows in batches for row in rows)
        }
        if ends_epoch:
            scores["dev_loss"] = sum(
                float(measure(Batch.of([dev[row] for row in rows]))) for rows in dev_batches
            ) / _words(dev)
        stage.record(scores, -scores.get("dev_loss", np.nan))
    stage.keep_best()
    return stage


def standardise(tagger: PretrainedTagger, train: Sequence[Segment]) -> None:
    """Sets the reader's centre and scale, before a first training."""

    @tf.function(input_signature=[_TEXTS] * 2, autograph=False)
    def states(*texts: tf.Tensor) -> tf.Tensor:
        windows = tagger.cover(*(tagger.cutter.cut(split_words(side, True)) for side in texts))
        chunk = windows.chunk(tf.range(tf.size(windows.lengths)))
        return tf.boolean_mask(tagger.transformer.encode(chunk.ids, chunk.real), chunk.side != 0)

    segments = sample(train, 128, tagger.settings.seed)
    batches = (Batch.of([segments[row] for row in rows]) for rows in next(_epochs(tagger, segments)))
    tagger.reader.adapt(np.concatenate([states(batch.translation, batch.source) for batch in batches]))


def _words(segments: Iterable[Segment]) -> int:
    return max(sum(len(segment.tags or b"") for segment in segments), 1)


def _rounds(
    tagger: PretrainedTagger, train: Sequence[Segment]
) -> Iterator[tuple[int, list[np.ndarray], bool]]:
    """Yields the work between checkpoints: its first step, its batches, and whether it ends an epoch."""
    config, done = tagger.settings, 0
    for epoch in itertools.islice(_epochs(tagger, train), config.encoder_epochs):
        batches = epoch[: config.encoder_steps - done]
        for start in range(0, len(batches), _STEPS_A_CHECKPOINT):
            end = start + _STEPS_A_CHECKPOINT
            yield done + start, batches[start:end], end >= len(batches)
        done += len(batches)


def _epochs(tagger: PretrainedTagger, segments: Sequence[Segment]) -> Iterator[list[np.ndarray]]:
    """Yields the shuffled batches of one epoch after another."""
    config = tagger.settings
    sizes = np.zeros(len(segments))
    for start in range(0, len(segments), 1024):
        batch = segments[start : start + 1024]
        for texts in ([s.source for s in batch], [s.translation for s in batch]):
            sizes[start : start + 1024] += tagger.cutter.cut(
                split_words(tf.constant(texts), True)
            ).lengths.numpy()
    for epoch in itertools.count():
        rng = np.random.default_rng([config.seed, epoch])
        # The noise mixes segments of nearly the same length differently in each epoch.
        batches = list(batches_by_size(sizes + 2 * rng.random(len(sizes)), config.batch_pieces, 1024))
        yield [batches[i] for i in rng.permutation(len(batches))]
