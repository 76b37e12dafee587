"""Runs a training, on one worker or several, and writes the trained model's files."""

import contextlib
import errno
import hashlib
import json
import logging
import os
import random
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from configs.errors import UserError
from configs.limits import FORMAT_VERSION
from configs.loading import to_yaml
from corpora.tagging.writing import without_nan
from export.keras_file import write_keras_file
from export.release import data_files
from export.release.data_files import Files
from export.saved_model import write_saved_model
from export.signatures import LiveModel
from trainers.run import cluster, run_folder
from trainers.run.stage import log_result

_log = logging.getLogger("postedit")


class Trained(NamedTuple):
    live: LiveModel
    metrics: Mapping[str, Any]
    # The hashes of the rows that it has learned.
    rows: np.ndarray


def write_run(
    out: Path,
    config: Any,
    data: Mapping[str, object],
    overwrite: bool,
    train: Callable[[Path | None], Trained],
    files: Files | None = None,
) -> dict[str, Any]:
    """Calls `train` with the folder for its checkpoints, saves what it returns, and returns the metrics.

    Every worker trains. Only the chief has a folder, and writes.
    """
    workers = cluster.current()
    if not workers.agree(json.dumps([to_yaml(config), data])):
        raise UserError(
            "the workers have different settings or data. Give them all the same command and files."
        )
    with (
        run_folder.writing(out, config, data, overwrite)
        if workers.is_chief
        else contextlib.nullcontext() as work,
        _disk_errors(out),
        _own_random_state(),
    ):
        live, metrics, rows = train(work)
        saved = without_nan({"format_version": FORMAT_VERSION, **metrics})
        if workers.workers > 1:
            learned = b"".join(weight.numpy().tobytes() for weight in live.model.trainable_weights)
            _log.info(
                "Worker %d ends with weights %s.", workers.worker, hashlib.sha256(learned).hexdigest()[:16]
            )
        if work:
            _log.info("Exporting.")
            write_keras_file(live.model, work / "model.keras")
            write_saved_model(live, work / "export" / "1", data, saved["dev"], rows)
            if files:
                data_files.write(files, work / data_files.IN_A_RUN)
            log_result(work, config, metrics["dev"])
            run_folder.write_metrics(work, saved)
    # A worker that left before the chief had finished would be taken for a failure.
    workers.agree("done")
    return saved


@contextlib.contextmanager
def _disk_errors(out: Path) -> Iterator[None]:
    """TensorFlow and h5py report a full disk by errors of their own, which quote the system's words."""
    try:
        yield
    except Exception as error:
        codes = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        if not (reason := next((text for text in map(os.strerror, codes) if text in str(error)), None)):
            raise
        raise UserError(
            f"{out}: {reason}. Make room, and repeat the command to go on from the checkpoint."
        ) from error


@contextlib.contextmanager
def _own_random_state() -> Iterator[None]:
    """Keras seeds Python's and NumPy's global generators, which belong to the caller."""
    python, numpy = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def begin(out: Path, overwrite: bool) -> None:
    """Joins the other workers, and refuses an `out` that is taken before any time is spent."""
    if cluster.current().is_chief:
        run_folder.check_free(out, overwrite)
