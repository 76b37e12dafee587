"""Apple's `.strings` files."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora.localisation.apps import naming
from corpora.localisation.apps.apple import interfaces
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.escapes import escaped, unescaped
from corpora.localisation.apps.monolingual import Monolingual, Sides
from corpora.localisation.apps.trees.dialects import are_texts
from corpora.localisation.documents import Document, Edit
from corpora.localisation.format import Pairing

_GAP = r"(?:[\s\ufeff]++|/\*.*?\*/|//[^\r\n]*+)*+"
_STRING = r'"(?:[^"\\]++|\\.)*+"|[\w.$/:-]++'
_ENTRY = re.compile(rf"({_GAP})({_STRING}){_GAP}(?:={_GAP}({_STRING}){_GAP})?;", re.DOTALL)
_NOTED_SOURCE = re.compile(r'Class = "\w+"; [^=]+ = "((?:[^"\\]|\\.)*)"; ObjectID = .*', re.DOTALL)
_COMMENT = re.compile(r"/\*(.*?)\*/|//([^\r\n]*)", re.DOTALL)
_COMPILED = b"bplist00"


def _entries(document: Document) -> Iterator[Entry]:
    text, done = document.text, 0
    while entry := _ENTRY.match(text, done):
        done = entry.end()
        if entry[3]:
            note = "".join([("", ""), *_COMMENT.findall(entry[1])][-1]).strip()
            note = "" if note.startswith("No comment provided") else note
            yield Entry(
                _value(entry[2]), _value(entry[3]), document.line(entry.start(3)), entry.span(3), note
            )
    if (end := re.compile(_GAP, re.DOTALL).match(text, done).end()) < len(text):  # type: ignore[union-attr]
        raise document.refusal(end, 'not an entry. Write "key" = "value"; with the semicolon.')


def _changed(_: Document, entry: Entry, text: str, __: Entry) -> Edit:
    start, end = entry.place
    return start, end, _quoted(text)


def _added(document: Document, new: Iterable[tuple[Entry, str]]) -> Iterator[Edit]:
    yield document.appended(
        document.line_end.join(f"{_quoted(source.key)} = {_quoted(text)};" for source, text in new)
    )


def _value(spelled: str) -> str:
    return unescaped(spelled[1:-1]) if spelled.startswith('"') else spelled


def _quoted(text: str) -> str:
    return '"' + escaped(text, '"', unicode_mark="U") + '"'


def _places(path: Path, source_language: str) -> Iterator[naming.Place]:
    """`Base.lproj/Main.storyboard` is the source of `de.lproj/Main.strings`, if no `.strings` file is."""
    base = path.parent.with_name("Base.lproj") if path.parent.suffix == ".lproj" else None
    others = [base / (path.stem + ending) for ending in interfaces.ENDINGS] if base else []
    for place in naming.usual_places(path, source_language):
        yield place._replace(sources=[*place.sources, *others])


def _source_entries(document: Document) -> Iterable[Entry]:
    return interfaces.entries(document) if document.path.suffix in interfaces.ENDINGS else _entries(document)


def _has_texts_as_keys(path: Path, reading: Reading) -> bool:
    try:
        return are_texts([entry.key for entry in _entries(Document(path, reading))])
    except (UserError, OSError):
        return False


def _aligned(_: Document, pairing: Pairing, sides: Sides) -> Sides:
    """Xcode repeats an interface's text in the comment. That serves for a key which was not found in it."""
    if pairing.keys_are_sources:
        return Sides([entry._replace(text=entry.key) for entry in sides.translations], sides.translations)
    if not any(source.suffix in interfaces.ENDINGS for source in pairing.sources):
        return sides
    known, sources = {source.key for source in sides.sources}, list(sides.sources)
    for entry in sides.translations:
        if entry.key not in known and (noted := _NOTED_SOURCE.fullmatch(entry.note)):
            sources.append(Entry(entry.key, unescaped(noted[1]), entry.line, None))
    return Sides(sources, sides.translations)


def _opened(path: Path, reading: Reading) -> Document:
    with reading.file_for(path).open("rb") as stream:
        if stream.read(len(_COMPILED)) == _COMPILED:
            raise UserError(f"{path}: was compiled by Xcode. Leave it out with --exclude.")
    return Document(path, reading)


FORMAT = Monolingual(
    _entries,
    _changed,
    _added,
    places=_places,
    source_entries=_source_entries,
    aligned=_aligned,
    opened=_opened,
    has_texts_as_keys=_has_texts_as_keys,
).format("Apple strings", (".strings",), syntax="apple")
