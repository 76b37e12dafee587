"""Writes a `.keras` file."""

import tempfile
import zipfile
from pathlib import Path

import keras


def write_keras_file(model: keras.Model, path: Path) -> None:
    """Keras would build the archive in memory, where it is one more copy of a pretrained encoder."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder, zipfile.ZipFile(path, "w") as archive:
        model.save(folder, zipped=False)
        for part in sorted(Path(folder).rglob("*")):
            if part.is_file():
                archive.write(part, part.relative_to(folder))
