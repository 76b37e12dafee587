"""Rewrites the units of an XML file without touching a byte between them."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar
from xml.sax.saxutils import escape

from configs.reading import Reading
from corpora.localisation.documents import encoding_of
from corpora.localisation.xml_units import Element, utf_8

_START_TAG = re.compile(rb"""<([^\s/>]+)((?:\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*(/?)>""")
_ATTRIBUTE = re.compile(rb"""\s+(?:[^\s=:]+:)?([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")

Edit = tuple[int, int, bytes]
"""What takes the place of the bytes between two offsets."""
Part = TypeVar("Part")


def of_new_texts(
    units: Iterable[tuple[Element, list[Part]]], new: Mapping[int, str]
) -> Iterator[tuple[Element, list[Part], list[str | None]]]:
    """Yields the units that change, each with its segments and the new text or None for each."""
    number = 0
    for unit, parts in units:
        texts = [new.get(number + i) for i in range(len(parts))]
        number += len(parts)
        if any(text is not None for text in texts):
            yield unit, parts, texts


def content_of(element: Element, data: bytes, offset: int = 0) -> tuple[int, int, str, str]:
    """Returns where an element's content lies in `data`, and what new content needs before and after it."""
    tag = _START_TAG.match(data, element.start - offset)
    assert tag
    if tag[3]:
        return tag.end(2), tag.end(), ">", f"</{tag[1].decode()}>"
    return tag.end(), element.close - offset, "", ""


def rewritten(
    path: Path, reading: Reading, changes: Iterable[tuple[Element, Callable[["Splicer"], None]]]
) -> Iterator[bytes]:
    """Yields the file in its own encoding, with each unit as its function leaves it."""
    encode = codecs.getincrementalencoder(encoding_of(path, reading))("xmlcharrefreplace").encode
    blocks, held, offset = utf_8(path, reading), bytearray(), 0
    for unit, change in changes:
        while offset + len(held) < unit.close:
            if offset + len(held) <= unit.start:
                yield encode(held.decode())
                held, offset = bytearray(), offset + len(held)
            held += next(blocks)
        splicer = Splicer(unit, bytes(held[unit.start - offset : unit.close - offset]))
        change(splicer)
        yield encode((held[: unit.start - offset] + splicer.result()).decode())
        del held[: unit.close - offset]
        offset = unit.close
    yield encode(held.decode())
    yield from (encode(block.decode()) for block in blocks)


class Splicer:
    """Takes elements out of a unit and puts others in, each with the white space that leads up to it."""

    def __init__(self, unit: Element, text: bytes) -> None:
        self.unit, self._text = unit, text
        self._edits: list[Edit] = []

    def tag(self, name: str, attributes: str, content: str) -> str:
        """`content` is markup."""
        name = f"{self.unit.prefix}:{name}" if self.unit.prefix else name
        return f"<{f'{name} {attributes}'.strip()}>{content}</{name}>"

    def notes(self, name: str, attributes: str, texts: Iterable[str]) -> list[str]:
        return [self.tag(name, attributes, escape(text)) for text in texts]

    def remove(self, element: Element) -> None:
        self._edits.append((self._space_before(element.start), self._end(element), b""))

    def fill(self, element: Element, markup: str) -> None:
        start, end, lead, tail = content_of(element, self._text, self.unit.start)
        self._edits.append((start, end, (lead + markup + tail).encode()))

    def set(self, element: Element, name: str, value: str | None) -> None:
        """Sets an attribute, whatever its prefix, or with no `value` takes it out."""
        start = element.start - self.unit.start
        tag = _START_TAG.match(self._text, start)
        assert tag
        old = next(
            (a for a in _ATTRIBUTE.finditer(self._text, start, tag.end()) if a[1] == name.encode()), None
        )
        if old and value is None:
            self._edits.append((*old.span(), b""))
        elif old:
            self._edits.append((old.start(2) + 1, old.end(2) - 1, str(value).encode()))
        elif value is not None:
            self._edits.append((tag.end(2), tag.end(2), f' {name}="{value}"'.encode()))

    def tags_of(self, element: Element) -> tuple[str, str]:
        """Returns an element's own start tag and end tag. One such as `<x/>` has no end tag."""
        start, close = element.start - self.unit.start, element.close - self.unit.start
        opening = _START_TAG.match(self._text, start)[0].decode()  # type: ignore[index]
        return opening, self._text[close : self._end(element)].decode()

    def whole(self, element: Element) -> str:
        return self._text[element.start - self.unit.start : self._end(element)].decode()

    def insert_after(self, markup: str, element: Element) -> None:
        indent = self._text[self._space_before(element.start) : element.start - self.unit.start]
        self._edits.append((self._end(element), self._end(element), indent + markup.encode()))

    def insert(self, markup: Iterable[str], before: int, like: Element) -> None:
        """Each is indented as `like` is."""
        indent = self._text[self._space_before(like.start) : like.start - self.unit.start]
        place = self._space_before(before)
        self._edits.append((place, place, b"".join(indent + one.encode() for one in markup)))

    def is_bare(self, element: Element) -> bool:
        """Whether it has no end tag, as `<notes/>` has not."""
        return bool(_START_TAG.match(self._text, element.start - self.unit.start)[3])  # type: ignore[index]

    def result(self) -> bytes:
        parts, done = [], 0
        for start, end, text in sorted(dict.fromkeys(self._edits), key=lambda edit: edit[:2]):
            parts += [self._text[done:start], text]
            done = end
        return b"".join([*parts, self._text[done:]])

    def _end(self, element: Element) -> int:
        close = element.close - self.unit.start
        return close if self.is_bare(element) else self._text.index(b">", close) + 1

    def _space_before(self, offset: int) -> int:
        place = offset - self.unit.start
        while self._text[place - 1] in b" \t\r\n":
            place -= 1
        return place
