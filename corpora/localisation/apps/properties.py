"""Java's `.properties` files."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.escapes import escaped, malformed, unescaped
from corpora.localisation.apps.monolingual import Monolingual
from corpora.localisation.documents import Document, Edit
from corpora.segments import Flaw

_GOES_ON = r"\\(?:\r\n?|\n)[ \t\f]*"
_GAP = rf"(?:[ \t\f]|{_GOES_ON})*+"
_LINE = re.compile(
    r"[ \t\f\ufeff]*+(?:[#!](?P<comment>[^\r\n]*)"
    rf"|(?P<key>(?:{_GOES_ON}|\\.|[^=: \t\f\r\n\\])*+)(?P<sign>{_GAP}[=:]?[ \t\f]*+)"
    rf"(?P<value>(?:{_GOES_ON}|\\.?|[^\r\n\\])*+))(?:\r\n?|\n|\Z)"
)


def _opened(path: Path, reading: Reading) -> Document:
    """Java reads a bundle as UTF-8, and as ISO-8859-1 if it is not that."""
    try:
        return Document(path, reading)
    except UserError:
        if reading.overrides_declarations:
            raise
        return Document(path, reading, "iso-8859-1")


def _entries(document: Document) -> Iterator[Entry | Flaw]:
    if document.text.startswith("\ufeff") and (first := _LINE.match(document.text)) and first["key"]:
        message = "Java takes the byte-order mark for a part of the first key. Save the file without one"
        yield Flaw(1, _value(first["key"]), "file", message, sure=False)
    comments = []
    for line in _LINE.finditer(document.text):
        if line["comment"] is not None:
            comments.append(line["comment"].strip())
            continue
        if line["key"]:
            key, text, number = _value(line["key"]), _value(line["value"]), document.line(line.start())
            place = (*line.span("value"), bool(line["sign"]))
            yield Entry(key, text, number, place, " ".join(comments))
            if escape := malformed(_joined(line[0])):
                yield Flaw(number, key, "file", f"{escape} is no escape, so Java cannot load the file")
        comments = []


def _changed(document: Document, entry: Entry, text: str, _: Entry) -> Edit:
    start, end, has_sign = entry.place
    return start, end, ("" if has_sign else "=") + _spelled(document, text, "")


def _added(document: Document, new: Iterable[tuple[Entry, str]]) -> Iterator[Edit]:
    lines = [f"{_spelled(document, own.key, '=: #!')}={_spelled(document, text, '')}" for own, text in new]
    # After a backslash, the first new line would be more of the last value.
    if document.text.rstrip("\r\n").endswith("\\"):
        lines.insert(0, "")
    yield document.appended(document.line_end.join(lines))


def _joined(spelled: str) -> str:
    return re.sub(rf"(\\\\)|{_GOES_ON}", lambda found: found[1] or "", spelled)


def _value(spelled: str) -> str:
    return unescaped(_joined(spelled))


def _spelled(document: Document, text: str, special: str) -> str:
    """A file that is all ASCII stays so, since Java before version 9 reads it as ISO-8859-1."""
    ascii_only = document.text.isascii() or "utf" not in document.encoding.lower()
    spelled = escaped(text, special, ascii_only=ascii_only)
    return f"\\{spelled}" if spelled.startswith((" ", "=", ":")) else spelled


FORMAT = Monolingual(_entries, _changed, _added, opened=_opened).format(
    "Java properties", (".properties",), syntax="properties"
)
