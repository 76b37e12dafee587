"""gettext's PO files. A segment's id is `msgid`, after any `msgctxt|` and before a plural form's `[N]`."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from configs.reading import Reading
from corpora.files import decoded
from corpora.localisation.documents import Document, Edit
from corpora.localisation.format import Format
from corpora.localisation.po import header, keys, writing
from corpora.localisation.po.flaws import Inspection
from corpora.localisation.po.messages import Message, messages
from corpora.segments import Flaw, Segment

_MARK = "# postedit: "


def parse(data: bytes, name: str, reading: Reading) -> Iterator[Segment]:
    """Reads a catalogue that is in no file of its own."""
    encoding = header.encoding_of(data, reading)
    for message in messages(decoded(data, name, encoding), name, encoding, reading, sources={}):
        yield from message.segments


def _read(path: Path, reading: Reading) -> tuple[Document, Iterator[Message]]:
    document = header.opened(path, reading)
    sources = keys.sources(path, reading)
    return document, messages(document.text, str(path), document.encoding, reading, sources)


def _scan(path: Path, reading: Reading) -> Iterator[Segment | Flaw]:
    document, found = _read(path, reading)
    inspection = Inspection(document)
    for message in found:
        yield from message.segments
        yield from inspection.of_message(message)
    yield from inspection.of_the_rest()


def _with_translations(path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
    return writing.rewritten(*_read(path, reading), new)


def _with_notes(path: Path, reading: Reading, note_for: Callable[[Segment], str]) -> Iterator[bytes]:
    document, found = _read(path, reading)
    edits: list[Edit] = []
    for entry, segments, _ in found:
        edits += [(*comment.span(), "") for comment in entry.comments if comment[0].startswith(_MARK)]
        for segment in segments:
            label = f"msgstr[{segment.details.plural.form}]: " if segment.details.plural else ""
            edits.append((entry.start, entry.start, f"{_MARK}{label}{note_for(segment)}{document.line_end}"))
    yield document.edited(edits)


FORMAT = Format("PO", (".po",), _scan, _with_translations, _with_notes, pairing=keys.pairing)
