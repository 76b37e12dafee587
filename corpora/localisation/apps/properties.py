"""Java's `.properties` files."""

import re
from collections.abc import Iterable, Iterator

from corpora.localisation.apps.escapes import escaped, unescaped
from corpora.localisation.apps.monolingual import Entry, Monolingual
from corpora.localisation.documents import Document, Edit

_GOES_ON = r"\\(?:\r\n?|\n)[ \t\f]*"
_LINE = re.compile(
    r"[ \t\f\ufeff]*+(?:[#!](?P<comment>[^\r\n]*)"
    rf"|(?P<key>(?:{_GOES_ON}|\\.|[^=: \t\f\r\n\\])*+)(?P<sign>[ \t\f]*+[=:]?[ \t\f]*+)"
    rf"(?P<value>(?:{_GOES_ON}|\\.?|[^\r\n\\])*+))(?:\r\n?|\n|\Z)"
)
_ARGUMENT = re.compile(r"\{\d+[,}]")


def entries(document: Document) -> Iterator[Entry]:
    comments = []
    for line in _LINE.finditer(document.text):
        if line["comment"] is not None:
            comments.append(line["comment"].strip())
            continue
        if line["key"]:
            text = _value(line["value"])
            formats = frozenset({"java"} if _ARGUMENT.search(text) else ())
            place = (*line.span("value"), bool(line["sign"]))
            yield Entry(
                _value(line["key"]),
                text,
                document.line(line.start()),
                place,
                " ".join(comments),
                formats=formats,
            )
        comments = []


def changed(document: Document, entry: Entry, text: str, _: Entry) -> Edit:
    start, end, has_sign = entry.place
    return start, end, ("" if has_sign else "=") + _spelled(document, text, "")


def added(document: Document, new: Iterable[tuple[Entry, str]]) -> Iterator[Edit]:
    lines = (
        f"{_spelled(document, source.key, '=: #!')}={_spelled(document, text, '')}" for source, text in new
    )
    yield document.appended(document.line_end.join(lines))


def _value(spelled: str) -> str:
    return unescaped(re.sub(rf"(\\\\)|{_GOES_ON}", lambda found: found[1] or "", spelled))


def _spelled(document: Document, text: str, special: str) -> str:
    """A file that is all ASCII stays so, since Java before version 9 reads it as Latin-1."""
    spelled = escaped(
        text, special, ascii_only=document.text.isascii() or "utf" not in document.encoding.lower()
    )
    return f"\\{spelled}" if spelled.startswith((" ", "=", ":")) else spelled


FORMAT = Monolingual(entries, changed, added).format("Java properties", (".properties",), is_common=True)
