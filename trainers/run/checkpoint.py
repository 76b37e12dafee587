"""A loop's checkpoint. The chief alone writes it, and hands it to the other workers when a run goes on."""

import io
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tensorflow as tf

from trainers.run import cluster


class Checkpoint:
    """`state` holds layers, optimisers and variables by name. With no `folder`, nothing is written."""

    def __init__(self, folder: Path | None, state: Mapping[str, Any]) -> None:
        self._checkpoint = tf.train.Checkpoint(**state)
        self._manager = (
            tf.train.CheckpointManager(self._checkpoint, folder, max_to_keep=1) if folder else None
        )

    def save(self) -> None:
        if self._manager:
            self._manager.save()

    def restore(self) -> None:
        """The other workers need not see the chief's disk."""
        workers, latest = cluster.current(), self._manager.latest_checkpoint if self._manager else None
        if workers.workers == 1:
            self._read(latest)
        elif packed := workers.from_chief(_packed(Path(latest)) if latest else b""):
            with tempfile.TemporaryDirectory() as folder:
                zipfile.ZipFile(io.BytesIO(packed)).extractall(folder)
                self._read(f"{folder}/copy")

    def _read(self, prefix: str | None) -> None:
        if prefix:
            self._checkpoint.restore(prefix).assert_existing_objects_matched().expect_partial()


def _packed(prefix: Path) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for file in prefix.parent.glob(f"{prefix.name}.*"):
            archive.write(file, f"copy{file.suffix}")
    return stream.getvalue()
