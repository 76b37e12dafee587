"""Reads and writes a `.keras` file."""

import tempfile
import zipfile
from pathlib import Path

import keras

# Keras finds a stored model's class only once that has been imported.
import models.pretrained_tagger
import models.ranker
import models.tagger  # noqa: F401


def read_keras_file(path: Path) -> keras.Model:
    return keras.saving.load_model(path)


def write_keras_file(model: keras.Model, path: Path) -> None:
    """Keras would build the archive in memory, where it is one more copy of a pretrained encoder."""
    with tempfile.TemporaryDirectory(dir=path.parent) as folder, zipfile.ZipFile(path, "w") as archive:
        model.save(folder, zipped=False)
        for part in sorted(Path(folder).rglob("*")):
            if part.is_file():
                archive.write(part, part.relative_to(folder))
