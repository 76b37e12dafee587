"""Localisation files, and the one table of their formats.

A corrected copy is the original's own text with the changes spliced in, so nothing else in it can change.
"""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora.files import replacing
from corpora.localisation import conflicts, path_patterns, po, qt, tmx, xliff
from corpora.localisation.apps import android, fluent, properties, resx
from corpora.localisation.apps.apple import strings, stringsdict, xcstrings
from corpora.localisation.apps.trees import json_files, php_files, yaml_files
from corpora.localisation.format import Format, Pairing
from corpora.segments import Catalogue, Flaw, Segment
from corpora.syntaxes.table import SYNTAXES

TABLE = (
    xliff.FORMAT,
    po.FORMAT,
    tmx.FORMAT,
    qt.FORMAT,
    xcstrings.FORMAT,
    json_files.FORMAT,
    json_files.ARB,
    android.FORMAT,
    strings.FORMAT,
    stringsdict.FORMAT,
    properties.FORMAT,
    resx.FORMAT,
    fluent.FORMAT,
    yaml_files.FORMAT,
    php_files.FORMAT,
)
FORMATS = {ending: own for own in TABLE for ending in own.endings}


def format_of(path: str | Path) -> Format | None:
    return FORMATS.get(Path(path).suffix.lower())


def pairing(path: Path, reading: Reading) -> Pairing | None:
    """Returns None for a file that holds its own sources."""
    own = format_of(path)
    return own.pairing(path, reading) if own else None


def read(path: Path, reading: Reading) -> Catalogue:
    """A file in the middle of a merge has that one flaw, and no segments."""
    conflict = conflicts.flaw(path, reading)
    found = [conflict] if conflict else list(_scan(path, reading))
    strings = [item for item in found if isinstance(item, Segment)]
    flaws = [item for item in found if isinstance(item, Flaw)]
    named = pairing(path, reading) if flaws else None
    return Catalogue(path, strings, flaws, named.language if named else "")


def segments(path: Path, reading: Reading) -> Iterator[Segment]:
    conflicts.refuse(path, reading)
    return (item for item in _scan(path, reading) if isinstance(item, Segment))


def with_translations(path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
    """`new` maps a segment's place among the file's segments to its text."""
    return FORMATS[path.suffix.lower()].with_translations(path, reading, new)


def write_with_notes(path: Path, reading: Reading, notes: Iterable[tuple[str, str]], output: Path) -> None:
    """`notes` has the id and one line of text for each of the file's segments, in order."""
    waiting, own = iter(notes), FORMATS[path.suffix.lower()]
    if not own.with_notes:
        raise UserError(f"{path}: {own.name} has no place for notes. Choose an --output of another format.")

    def note_for(segment: Segment) -> str:
        name, note = next(waiting, (None, ""))
        if name != segment.id:
            raise UserError(f"{path}: changed while it was being tagged. Run the command again.")
        return note

    with replacing(output) as scratch, scratch.open("wb") as stream:
        stream.writelines(own.with_notes(path, reading, note_for))


def _scan(path: Path, reading: Reading) -> Iterator[Segment | Flaw]:
    """A syntax that the user names replaces the format's, and a pattern of theirs is added to it."""
    own = FORMATS[path.suffix.lower()]
    named, patterns = path_patterns.syntax_for(path, reading), path_patterns.patterns_for(path, reading)
    added = frozenset(filter(None, [named or own.syntax, *patterns]))
    dropped = frozenset(SYNTAXES if named else ()) - added
    for item in own.scan(path, reading):
        if (
            isinstance(item, Segment)
            and (formats := (item.details.formats | added) - dropped) != item.details.formats
        ):
            yield dataclasses.replace(item, details=item.details._replace(formats=formats))
        else:
            yield item
