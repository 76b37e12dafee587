"""Trains a pretrained encoder's LoRA weights and its heads on the gold labels."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import keras
import numpy as np
import tensorflow as tf

from corpora.splits import sample
from models.pretrained_tagger import PretrainedTagger
from models.text.words import split_words
from trainers.pretrained_tagger.lessons import BATCH_SPEC, Batch, Lesson, epochs
from trainers.pretrained_tagger.losses import summed_loss
from trainers.run.descent import Descent
from trainers.run.stage import Stage

_STEPS_A_CHECKPOINT = 100
_WARM_UP, _MOST_WARM_UP_STEPS = 0.05, 300
# Adam's first steps move every weight by the whole rate, however little their few segments show. So a
# trained tagger warms up for at least this long, and a very small corpus moves it only a little.
_LEAST_WARM_UP_STEPS = 20
_DEV_LESSONS = 700


class _Round(NamedTuple):
    """The work between two checkpoints."""

    first_step: int
    batches: list[np.ndarray]
    ends_epoch: bool


class DevLoss:
    """Measures the loss on a sample of some lessons, for each piece of a full batch."""

    def __init__(self, tagger: PretrainedTagger, lessons: Sequence[Lesson]) -> None:
        config = tagger.settings
        lessons = sample(lessons, _DEV_LESSONS, config.seed)
        self._batches = [Batch.of([lessons[row] for row in rows]) for rows in next(epochs(tagger, lessons))]
        self._loss = tf.function(
            lambda batch: summed_loss(tagger, batch) / config.batch_pieces, [BATCH_SPEC], autograph=False
        )

    def __call__(self) -> float:
        return float(np.mean(list(map(self._loss, self._batches))))


def begin(tagger: PretrainedTagger, checkpoints: int, folder: Path | None) -> tuple[Descent, Stage]:
    """Returns the optimiser's step and the encoder's stage, both at the last checkpoint in `folder`."""
    weights = tagger.encoder_weights()
    optimizer = keras.optimizers.Adam(tagger.settings.encoder_learning_rate, beta_2=0.99, global_clipnorm=1.0)
    trainable = [variable for variable in weights.values() if variable.trainable]
    descent = Descent(optimizer, trainable, functools.partial(summed_loss, tagger), [BATCH_SPEC])
    state = {"weights": {name: variable.value for name, variable in weights.items()}, "optimizer": optimizer}
    return descent, Stage(folder, "encoder", checkpoints, state, trainable)


def adapt(
    tagger: PretrainedTagger, train: Sequence[Lesson], dev: Sequence[Lesson], folder: Path | None
) -> Stage:
    """Keeps the epoch with the lowest dev loss."""
    config = tagger.settings

    def inputs(rows: np.ndarray) -> list[Batch]:
        return [Batch.of([train[row] for row in rows])]

    dev_loss = DevLoss(tagger, dev)
    rounds = list(_rounds(tagger, train))
    steps = sum(len(one.batches) for one in rounds)
    warm_up = min(_WARM_UP * steps, _MOST_WARM_UP_STEPS)
    if config.start_from != "none":
        warm_up = max(warm_up, _LEAST_WARM_UP_STEPS)
    descent, stage = begin(tagger, len(rounds), folder)
    for number in stage.remaining():
        first_step, batches, ends_epoch = rounds[number - 1]
        step = first_step + np.arange(len(batches)) + 0.5
        shares = np.minimum(step / warm_up, 1 - step / steps)
        losses = [
            descent.step(rows, inputs, config.batch_pieces, config.encoder_learning_rate * share)
            for rows, share in zip(batches, shares, strict=True)
        ]
        scores = {"train_loss": float(np.mean(losses))}
        if ends_epoch:
            scores["dev_loss"] = dev_loss()
        stage.record(scores, -scores.get("dev_loss", np.nan))
    stage.keep_best()
    return stage


def standardise(tagger: PretrainedTagger, train: Sequence[Lesson]) -> None:
    """Sets the centre and the scale of each reader that has none yet."""
    readers = [tagger.context.reader, tagger.reader]
    if all(reader.centre.numpy().any() for reader in readers):
        return

    @tf.function(input_signature=[BATCH_SPEC.source] * 2, autograph=False)
    def states(*texts: tf.Tensor) -> tf.Tensor:
        windows = tagger.cover(*(tagger.cutter.cut(split_words(side, True)) for side in texts))
        chunk = windows.chunk(tf.range(tf.size(windows.lengths)))
        return tf.boolean_mask(tf.stack(tagger.transformer(chunk), axis=2), chunk.side != 0)

    lessons = sample(train, 128, tagger.settings.seed)
    batches = (Batch.of([lessons[row] for row in rows]) for rows in next(epochs(tagger, lessons)))
    found = np.concatenate([states(batch.translation, batch.source) for batch in batches])
    for layer, reader in enumerate(readers):
        if not reader.centre.numpy().any():
            reader.adapt(found[:, layer])


def _rounds(tagger: PretrainedTagger, train: Sequence[Lesson]) -> Iterator[_Round]:
    config, done = tagger.settings, 0
    for epoch in itertools.islice(epochs(tagger, train), config.encoder_epochs):
        batches = epoch[: config.encoder_steps - done]
        for start in range(0, len(batches), _STEPS_A_CHECKPOINT):
            end = start + _STEPS_A_CHECKPOINT
            yield _Round(done + start, batches[start:end], end >= len(batches))
        done += len(batches)
