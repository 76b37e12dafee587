"""Localisation files. Each format yields a file's `segments`, and copies it `with_translations` put in.

XLIFF, PO and TMX also copy it `with_notes`. A copy is the original's own text with the changes spliced in, so
nothing else in it can change.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Protocol

from configs.errors import UserError
from configs.reading import Reading
from corpora.files import replacing
from corpora.localisation import po, qt, tmx, xliff
from corpora.localisation.apps import android, apple_strings, fluent, json_files, properties, rails, xcstrings
from corpora.localisation.apps.monolingual import Monolingual
from corpora.segments import Segment


class Format(Protocol):
    def segments(self, path: Path, reading: Reading) -> Iterator[Segment]: ...

    def with_translations(self, path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
        """`new` maps a segment's place among the file's segments to its text."""


WITH_NOTES: dict[str, ModuleType] = {
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"), xliff),
    ".po": po,
    ".tmx": tmx,
}
FORMATS: dict[str, Format] = {
    **WITH_NOTES,
    ".ts": qt,
    ".xcstrings": xcstrings,
    ".json": Monolingual(json_files),
    ".arb": Monolingual(json_files),
    ".xml": Monolingual(android),
    ".strings": Monolingual(apple_strings),
    ".properties": Monolingual(properties),
    ".ftl": Monolingual(fluent),
    **dict.fromkeys((".yml", ".yaml"), Monolingual(rails)),
}


def format_of(path: str | Path) -> Format | None:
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
        stream.writelines(WITH_NOTES[path.suffix.lower()].with_notes(path, reading, note_for))
