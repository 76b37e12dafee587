"""One loop of a training run: its checkpoint, its best step, its curves and its progress bar."""

import dataclasses
import functools
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
import tqdm
from tensorboard.plugins.hparams import api as hparams

from trainers.run import cluster
from trainers.run.checkpoint import Checkpoint


def seed_everything(seed: int) -> None:
    keras.utils.set_random_seed(seed)
    tf.config.experimental.enable_op_determinism()


class Stage:
    """Goes on from the checkpoint in `folder`, if there is one. With no folder it writes nothing.

    A loop draws its random numbers from its seed and step number, so no generator needs saving.

    Args:
        state: by name, the layers, optimisers and variables that change from step to step.
        kept: the variables that `keep_best` sets back.
    """

    def __init__(
        self,
        folder: Path | None,
        name: str,
        steps: int,
        state: Mapping[str, Any],
        kept: Sequence[keras.Variable],
    ) -> None:
        self._folder, self._name, self._steps, self._kept = folder, name, steps, kept
        self._best = [tf.Variable(variable.value) for variable in kept]
        self._progress = tf.Variable("[[], []]")
        self._checkpoint = Checkpoint(
            folder and folder / f"{name}.checkpoint",
            {**state, "best": self._best, "progress": self._progress},
        )
        self._checkpoint.restore()
        self.history: list[dict[str, float]]
        self._merits: list[float]
        self.history, self._merits = json.loads(self._progress.numpy())
        if folder:
            for step in range(1, len(self.history) + 1):
                self._plot(step)
        self._bar = tqdm.tqdm(
            desc=name, total=steps, initial=len(self.history), disable=not folder, unit="step"
        )

    @property
    def best_step(self) -> int:
        return int(np.argmax(self._merits)) + 1

    def remaining(self) -> range:
        return range(len(self.history) + 1, self._steps + 1)

    def record(self, scores: Mapping[str, float], merit: float) -> None:
        """Ends a step. A higher `merit` is better."""
        self.history.append(dict(scores))
        # Processors round differently, and all workers must keep the same step.
        merit = float(cluster.current().from_chief(repr(float(merit)).encode()))
        self._merits.append(-math.inf if math.isnan(merit) else merit)
        if self.best_step == len(self.history):
            for best, variable in zip(self._best, self._kept, strict=True):
                best.assign(variable.value)
        if self._folder:
            self._save()
            self._plot(len(self.history))
        self._bar.set_postfix(
            {name: f"{value:.3f}" for name, value in list(scores.items())[-2:]}, refresh=False
        )
        self._bar.update()
        if len(self.history) == self._steps:
            self._bar.close()

    def keep_best(self) -> None:
        for variable, value in zip(self._kept, self._best, strict=True):
            variable.assign(value)

    def _save(self) -> None:
        self._progress.assign(json.dumps([self.history, self._merits]))
        self._checkpoint.save()

    @functools.cached_property
    def _writer(self) -> tf.summary.SummaryWriter:
        return _log_writer(Path(self._folder or ""), self._name)

    def _plot(self, step: int) -> None:
        with self._writer.as_default(step):
            for name, value in self.history[step - 1].items():
                tf.summary.scalar(f"{self._name}/{name}", value)
        self._writer.flush()
        if step == self._steps:
            self._writer.close()


def log_result(folder: Path, config: Any, scores: Mapping[str, float]) -> None:
    """Writes the run's row of TensorBoard's hyperparameter table."""
    writer = _log_writer(folder, "result")
    with writer.as_default(0):
        hparams.hparams(dataclasses.asdict(config))
        for name, value in scores.items():
            tf.summary.scalar(f"dev/{name}", value)
    writer.close()


def _log_writer(folder: Path, name: str) -> tf.summary.SummaryWriter:
    return tf.summary.create_file_writer(str(folder / "logs"), filename_suffix=f".{name}")
