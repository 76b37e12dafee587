"""Apple's `.strings` files."""

import re
from collections.abc import Iterable, Iterator

from corpora.localisation.apps.escapes import escaped, unescaped
from corpora.localisation.apps.monolingual import Entry, Monolingual
from corpora.localisation.documents import Document, Edit

_GAP = r"(?:[\s\ufeff]++|/\*.*?\*/|//[^\r\n]*+)*+"
_STRING = r'"(?:[^"\\]++|\\.)*+"|[\w.$/:-]++'
_ENTRY = re.compile(rf"({_GAP})({_STRING}){_GAP}(?:={_GAP}({_STRING}){_GAP})?;", re.DOTALL)
_COMMENT = re.compile(r"/\*(.*?)\*/|//([^\r\n]*)", re.DOTALL)


def entries(document: Document) -> Iterator[Entry]:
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


def changed(_: Document, entry: Entry, text: str, __: Entry) -> Edit:
    start, end = entry.place
    return start, end, _quoted(text)


def added(document: Document, new: Iterable[tuple[Entry, str]]) -> Iterator[Edit]:
    yield document.appended(
        document.line_end.join(f"{_quoted(source.key)} = {_quoted(text)};" for source, text in new)
    )


def _value(spelled: str) -> str:
    return unescaped(spelled[1:-1]) if spelled.startswith('"') else spelled


def _quoted(text: str) -> str:
    return '"' + escaped(text, '"', unicode_mark="U") + '"'


FORMAT = Monolingual(entries, changed, added).format("Apple strings", (".strings",))
