"""Edits to an XML file that is held whole, as those of one language are."""

import functools
from collections.abc import Sequence
from xml.sax.saxutils import escape

import numpy as np

from corpora.localisation import xml_splicing
from corpora.localisation.documents import Document, Edit
from corpora.localisation.xml_units import Element


class _Offsets:
    """An element's offsets count bytes of UTF-8, and a document's count characters."""

    def __init__(self, text: str) -> None:
        self.data = text.encode()
        self._trailing = np.flatnonzero(np.frombuffer(self.data, np.uint8) & 0xC0 == 0x80)

    def of(self, byte: int) -> int:
        return byte - int(self._trailing.searchsorted(byte))


@functools.lru_cache(1)
def _offsets(document: Document) -> _Offsets:
    return _Offsets(document.text)


def content(document: Document, element: Element) -> str:
    """Returns an element's content as the file spells it."""
    offsets = _offsets(document)
    start, end, lead, _ = xml_splicing.content_of(element, offsets.data)
    return "" if lead else offsets.data[start:end].decode()


def filled(document: Document, element: Element, markup: str) -> Edit:
    offsets = _offsets(document)
    start, end, lead, tail = xml_splicing.content_of(element, offsets.data)
    return offsets.of(start), offsets.of(end), lead + _encodable(document, markup) + tail


def extended(document: Document, parent: Element, lines: Sequence[str], like: Element | None) -> Edit:
    """Adds lines at the end of an element, indented as `like` is. A tab at the start of one is a level."""
    offsets = _offsets(document)
    outer = document.indent(offsets.of(parent.start))
    inner = document.indent(offsets.of(like.start)) if like else ""
    step = inner.removeprefix(outer) or "    "
    markup = ""
    for line in lines:
        bare = line.lstrip("\t")
        markup += document.line_end + outer + step * (1 + len(line) - len(bare)) + bare
    start, end, is_bare, _ = xml_splicing.content_of(parent, offsets.data)
    kept = b"" if is_bare else offsets.data[start:end].rstrip(b" \t\r\n")
    if not kept:
        return filled(document, parent, markup + document.line_end + outer)
    place = offsets.of(start + len(kept))
    return place, place, _encodable(document, markup)


def escaped(document: Document, text: str) -> str:
    """A parser reads any line ending as a line feed."""
    return escape(text, {"\r": "&#13;", "\n": document.line_end})


def _encodable(document: Document, markup: str) -> str:
    return markup.encode(document.encoding, "xmlcharrefreplace").decode(document.encoding)
