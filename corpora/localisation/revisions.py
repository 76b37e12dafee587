"""Reads another revision of a localisation file: an earlier one, or one that is about to be written."""

import dataclasses
import tempfile
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation
from corpora.localisation.apps import naming
from corpora.localisation.apps.monolingual import Monolingual
from corpora.segments import Segment


def segments_of(data: bytes, path: Path, reading: Reading, source_data: bytes | None = None) -> list[Segment]:
    """Reads other content as if it stood at `path`, and as if `source_data` stood in its source file."""
    with tempfile.TemporaryDirectory() as folder:
        # The last folders of a path tell a file's language and its dialect.
        def placed(original: Path, content: bytes, side: str) -> Path:
            copy = Path(folder, side, *original.absolute().parts[1:][-3:])
            copy.parent.mkdir(parents=True)
            copy.write_bytes(content)
            return copy

        if isinstance(localisation.format_of(path), Monolingual):
            pairing, source = naming.paired(path, reading)
            source = source if source_data is None else placed(source, source_data, "source")
            sides = {"source_language": pairing.source_language, "target_language": pairing.language}
            reading = dataclasses.replace(reading, source_file=str(source), **sides)  # type: ignore[arg-type]
        copy = placed(path, data, "translation")
        try:
            return list(localisation.segments(copy, reading))
        except UserError as error:
            raise UserError(str(error).replace(str(copy), str(path))) from error
