"""Runs a training, on one worker or several, and writes the trained model's files."""

import contextlib
import hashlib
import json
import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from configs.errors import UserError
from configs.limits import FORMAT_VERSION
from configs.loading import to_yaml
from corpora.writing import without_nan
from export.saved_model import write_saved_model
from export.signatures import LiveModel
from trainers.run import cluster, run_folder
from trainers.run.stage import log_result

Trained = tuple[LiveModel, Mapping[str, Any]]
_log = logging.getLogger("postedit")


def write_run(
    out: Path,
    config: Any,
    data: Mapping[str, object],
    overwrite: bool,
    train: Callable[[Path | None], Trained],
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
        else contextlib.nullcontext() as work
    ):
        live, metrics = train(work)
        saved = without_nan({"format_version": FORMAT_VERSION, **metrics})
        if workers.workers > 1:
            learned = b"".join(weight.numpy().tobytes() for weight in live.model.trainable_weights)
            _log.info(
                "Worker %d ends with weights %s.", workers.worker, hashlib.sha256(learned).hexdigest()[:16]
            )
        if work:
            _log.info("Exporting.")
            live.model.save(work / "model.keras")
            write_saved_model(live, work / "export" / "1", data, saved["dev"])
            log_result(work, config, metrics["dev"])
            run_folder.write_metrics(work, saved)
    # A worker that left before the chief had finished would be taken for a failure.
    workers.agree("done")
    return saved


def begin(out: Path, overwrite: bool) -> None:
    """Joins the other workers, and refuses an `out` that is taken before any time is spent."""
    if cluster.current().is_chief:
        run_folder.check_free(out, overwrite)
