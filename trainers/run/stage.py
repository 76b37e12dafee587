"""One loop of a training run: its checkpoint, its best step, its curves and its progress bar."""

import dataclasses
import functools
import io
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

from corpora.files import replacing
from trainers.run import cluster


def seed_everything(seed: int) -> None:
    keras.utils.set_random_seed(seed)
    tf.config.experimental.enable_op_determinism()


class Stage:
    """Goes on from the checkpoint in `folder`, if there is one. With no folder it writes nothing.

    A loop draws its random numbers from its seed and step number, so no generator needs saving.

    Args:
        variables: all that changes from step to step, the optimiser's state included.
        kept: those that `keep_best` sets back.
    """

    def __init__(
        self,
        folder: Path | None,
        name: str,
        steps: int,
        variables: Sequence[keras.Variable],
        kept: Sequence[keras.Variable],
    ) -> None:
        self._folder, self._name, self._steps = folder, name, steps
        self._variables, self._kept = variables, kept
        self.history: list[dict[str, float]] = []
        self.arrays: list[np.ndarray] = []
        self._merits: list[float] = []
        self._best: list[np.ndarray] = []
        # Only the chief has a folder, and the other workers need not see its disk.
        if saved := cluster.current().from_chief(
            self._path.read_bytes() if folder and self._path.exists() else b""
        ):
            self._restore(saved)
        self._bar = tqdm.tqdm(
            desc=name, total=steps, initial=len(self.history), disable=not folder, unit="step"
        )

    @property
    def best_step(self) -> int:
        return int(np.argmax(self._merits)) + 1

    def remaining(self) -> range:
        return range(len(self.history) + 1, self._steps + 1)

    def record(self, scores: Mapping[str, float], merit: float, arrays: Sequence[np.ndarray] = ()) -> None:
        """Ends a step. A higher `merit` is better; `arrays` are any other state that the loop needs back."""
        self.history.append(dict(scores))
        # Processors round differently, and all workers must keep the same step.
        merit = float(cluster.current().from_chief(repr(float(merit)).encode()))
        self._merits.append(-math.inf if math.isnan(merit) else merit)
        self.arrays = list(arrays)
        if self.best_step == len(self.history):
            self._best = [variable.numpy() for variable in self._kept]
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

    @property
    def _path(self) -> Path:
        return Path(self._folder or "", f"{self._name}.checkpoint")

    def _save(self) -> None:
        groups = {"now": [v.numpy() for v in self._variables], "best": self._best, "other": self.arrays}
        arrays: dict[str, Any] = {
            f"{name} {i}": a for name, group in groups.items() for i, a in enumerate(group)
        }
        with replacing(self._path) as scratch, scratch.open("wb") as stream:
            np.savez(stream, history=json.dumps([self.history, self._merits]), **arrays)

    def _restore(self, checkpoint: bytes) -> None:
        with np.load(io.BytesIO(checkpoint)) as saved:
            self.history, self._merits = json.loads(str(saved["history"]))
            now, self._best, self.arrays = (
                [saved[key] for key in saved if key.startswith(f"{name} ")]
                for name in ("now", "best", "other")
            )
        for variable, value in zip(self._variables, now, strict=True):
            variable.assign(value)
        for step in range(1, len(self.history) + 1) if self._folder else ():
            self._plot(step)

    @functools.cached_property
    def _writer(self) -> tf.summary.SummaryWriter:
        return _log_writer(self._path.parent, self._name)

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
