"""Writes a trained model's files."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from configs.limits import FORMAT_VERSION
from corpora.writing import without_nan
from export.saved_model import write_saved_model
from export.signatures import LiveModel
from trainers.run_folder import write_metrics
from trainers.stage import log_result

_log = logging.getLogger("postedit")


def write(
    work: Path, live: LiveModel, metrics: Mapping[str, Any], data: Mapping[str, object]
) -> dict[str, Any]:
    """Saves the model, its export and its metrics in `work`, and returns the metrics as they were saved."""
    saved = without_nan({"format_version": FORMAT_VERSION, **metrics})
    _log.info("Exporting.")
    live.model.save(work / "model.keras")
    write_saved_model(live, work / "export" / "1", data, saved["dev"])
    log_result(work, live.model.settings, metrics["dev"])
    write_metrics(work, saved)
    return saved
