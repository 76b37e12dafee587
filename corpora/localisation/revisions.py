"""Reads another revision of a localisation file: an earlier one, or one that is about to be written."""

import dataclasses
import tempfile
from collections.abc import Mapping
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation
from corpora.segments import Catalogue, Segment


def catalogue_of(
    data: bytes, path: Path, reading: Reading, sources: Mapping[Path, bytes] | None = None
) -> Catalogue:
    """Reads other content as if it stood at `path`. `sources` has other content for its source files."""
    with tempfile.TemporaryDirectory() as folder:
        stand_ins = {}
        for number, (original, content) in enumerate({**(sources or {}), path: data}.items()):
            stand_ins[original] = Path(folder, f"{number}{original.suffix}")
            stand_ins[original].write_bytes(content)
        try:
            return localisation.read(path, dataclasses.replace(reading, stand_ins=stand_ins))
        except UserError as error:
            message = str(error)
            for original, copy in stand_ins.items():
                message = message.replace(str(copy), str(original))
            raise UserError(message) from error


def segments_of(
    data: bytes, path: Path, reading: Reading, sources: Mapping[Path, bytes] | None = None
) -> list[Segment]:
    return list(catalogue_of(data, path, reading, sources).segments)
