"""XLIFF, TMX and PO. Each module yields a file's `segments`, and copies it `with_notes` on them.

A copy is the original's own text with notes spliced in, so nothing else in it can change.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType

from configs.errors import UserError
from configs.reading import Reading
from corpora.files import replacing
from corpora.localisation import po, tmx, xliff
from corpora.tagging.segments import Segment

FORMATS: dict[str, ModuleType] = {
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"), xliff),
    ".po": po,
    ".tmx": tmx,
}


def format_of(path: str | Path) -> ModuleType | None:
    return FORMATS.get(Path(path).suffix.lower())


def segments(path: Path, reading: Reading) -> Iterator[Segment]:
    return FORMATS[path.suffix.lower()].segments(path, reading)


def write_with_notes(path: Path, reading: Reading, notes: Iterable[tuple[str, str]], output: Path) -> None:
    """`notes` has the id and one line of text for each of the file's segments, in order."""
    waiting = iter(notes)

    def note_for(segment: Segment) -> str:
        name, note = next(waiting, (None, ""))
        if name != segment.id:
            raise UserError(f"{path}: changed while it was being tagged. Run the command again.")
        return note

    with replacing(output) as scratch, scratch.open("wb") as stream:
        stream.writelines(FORMATS[path.suffix.lower()].with_notes(path, reading, note_for))
