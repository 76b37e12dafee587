"""Reads an XML file a unit at a time.

It drives expat itself, since a tree library does not tell where in the file an element lies.
"""

import dataclasses
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.parsers import expat

from configs.errors import UserError
from configs.limits import MAX_NESTING, MAX_UNIT_BYTES
from configs.reading import Reading
from corpora.files import read_blocks
from corpora.localisation.documents import encoding_of

LOOSE_TEXT = "#text"
XML_LANG = "http://www.w3.org/XML/1998/namespace lang"
_BLOCK_CHARACTERS = 2**16
_REFERENCE = re.compile(rb"&#(x?)([0-9A-Fa-f]{1,6});")


@dataclasses.dataclass(eq=False, slots=True)
class Element:
    """Offsets count bytes of the file's text in UTF-8. An attribute in a namespace is keyed `URI name`."""

    name: str
    namespace: str
    prefix: str
    attributes: dict[str, str]
    parent: "Element | None"
    line: int
    start: int
    close: int = 0  # where the end tag starts
    comment: str = ""  # the one just before it
    holds_comment: bool = False
    content: "list[Element | str]" = dataclasses.field(default_factory=list)

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    @property
    def children(self) -> "list[Element]":
        return [part for part in self.content if isinstance(part, Element)]

    @property
    def own_text(self) -> str:
        """That which stands in none of its children."""
        return "".join(part for part in self.content if isinstance(part, str))

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.content)

    def all(self, name: str) -> "list[Element]":
        """Returns the children of a name, in this element's own namespace."""
        return [child for child in self.children if child.name == name and child.namespace == self.namespace]

    def first(self, name: str) -> "Element | None":
        return next(iter(self.all(name)), None)

    def below(self, name: str) -> "Iterator[Element]":
        """Yields the outermost descendants of a name, in any namespace."""
        for child in self.children:
            if child.name == name:
                yield child
            else:
                yield from child.below(name)

    def lineage(self) -> "Iterator[Element]":
        element: Element | None = self
        while element:
            yield element
            element = element.parent


def elements(path: Path, reading: Reading, roots: Sequence[str], names: Collection[str]) -> Iterator[Element]:
    """Yields each of the root's namespace that has one of `names`, whole. Others keep only attributes."""
    return _Builder(path, roots, names, outlines=False).parse(utf_8(path, reading))


def outline(
    path: Path, blocks: Iterable[bytes], roots: Sequence[str], names: Collection[str]
) -> Iterator[Element]:
    """Yields what `elements` does, and what lies between: each other element, with no content, and any text.

    Such a text is an element named `LOOSE_TEXT`.
    """
    return _Builder(path, roots, names, outlines=True).parse(blocks)


class _Builder:
    def __init__(self, path: Path, roots: Sequence[str], names: Collection[str], outlines: bool) -> None:
        self._path, self._roots, self._names, self._outlines = path, roots, names, outlines
        self._open: list[Element] = []
        self._unit: Element | None = None
        self._ready: list[Element] = []
        self._fed = 0
        # With no handler for external entities, expat opens no file or address, the DTD's included.
        parser = self._parser = expat.ParserCreate("utf-8", namespace_separator="\x01")
        parser.namespace_prefixes = parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self._text, self._doctype
        parser.XmlDeclHandler = self._declaration
        self._comment = ""
        parser.CommentHandler = self._commented
        parser.SkippedEntityHandler = lambda name, _: self._refuse(
            f"&{name}; is not XML. Write the character itself."
        )

    def parse(self, blocks: Iterable[bytes]) -> Iterator[Element]:
        for block in filter(None, blocks):
            yield from self._feed(block)
        yield from self._feed(b"")

    def _feed(self, block: bytes) -> list[Element]:
        try:
            self._parser.Parse(block, not block)
        except expat.ExpatError as error:
            code = _control_character(block[max(self._parser.ErrorByteIndex - self._fed, 0) :])
            if code is not None:
                self._refuse(f"holds the control character U+{code:04X}, which XML forbids. Remove it.")
            self._refuse(
                f"not well-formed XML ({expat.ErrorString(error.code)}). Mend it, or export it again."
            )
        self._fed += len(block)
        if self._fed - (self._unit.start if self._unit else self._parser.CurrentByteIndex) > MAX_UNIT_BYTES:
            self._refuse(f"one unit or tag is past the limit of {MAX_UNIT_BYTES >> 20} MiB. Split it.")
        ready, self._ready = self._ready, []
        return ready

    def _refuse(self, problem: str) -> None:
        raise UserError(f"{self._path}, line {self._parser.CurrentLineNumber}: {problem}")

    def _declaration(self, version: str, _: str | None, __: int) -> None:
        if version not in ("1.0", "1.1"):
            self._refuse(f"{version!r} is no version of XML. Write 1.0.")

    def _doctype(self, _: str, __: str | None, ___: str | None, declares: int) -> None:
        if declares:
            self._refuse("its DOCTYPE declares entities or defaults, which are never read. Remove them.")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        namespace, name, prefix = [*tag.split("\x01"), ""][:3] if "\x01" in tag else ("", tag, "")
        if not self._open and name not in self._roots:
            self._refuse(
                f"the root is <{name}>, and this ending calls for <{self._roots[0]}>. Rename the file."
            )
        if len(self._open) == MAX_NESTING:
            self._refuse(f"elements are nested past the limit of {MAX_NESTING}. Flatten them.")
        keyed = {" ".join(key.split("\x01")[:2]): value for key, value in attributes.items()}
        parent, parser = self._open[-1] if self._open else None, self._parser
        element = Element(
            name, namespace, prefix, keyed, parent, parser.CurrentLineNumber, parser.CurrentByteIndex
        )
        element.comment, self._comment = self._comment, ""
        if self._unit:
            self._open[-1].content.append(element)
        elif name in self._names and namespace == self._open[0].namespace:
            self._unit = element
        elif self._outlines:
            self._ready.append(element)
        self._open.append(element)

    def _end(self, _: str) -> None:
        element = self._open.pop()
        element.close = self._parser.CurrentByteIndex
        if element is self._unit:
            self._ready.append(element)
            self._unit = None

    def _text(self, text: str) -> None:
        if self._unit:
            self._open[-1].content.append(text)
        elif self._outlines and (loose := text.lstrip(" \t\r\n")):
            # Text is handed over at its end.
            line = self._parser.CurrentLineNumber - loose.count("\n")
            self._ready.append(Element(LOOSE_TEXT, "", "", {}, self._open[-1], line, 0, content=[loose]))

    def _commented(self, text: str) -> None:
        self._comment = " ".join(text.split())
        if self._open:
            self._open[-1].holds_comment = True


def _control_character(data: bytes) -> int | None:
    """Returns the code of the one that `data` starts with, as itself or as a reference."""
    code = data[0] if data else None
    if (reference := _REFERENCE.match(data)) and (reference[1] or reference[2].isdigit()):
        code = int(reference[2], 16 if reference[1] else 10)
    return code if code is not None and code < 32 and code not in b"\t\r\n" else None


def runs(element: Element) -> Iterator[tuple[bool, Any]]:
    """Yields whether each part of an element is text, and the part. The parser may have cut a text in two."""
    for is_text, parts in itertools.groupby(element.content, lambda part: isinstance(part, str)):
        if is_text:
            yield True, "".join(parts)  # type: ignore[arg-type]
        else:
            yield from ((False, part) for part in parts)


def descendants(element: Element) -> Iterator[Element]:
    for child in element.children:
        yield child
        yield from descendants(child)


def utf_8(path: Path, reading: Reading) -> Iterator[bytes]:
    blocks = read_blocks(reading.file_for(path), encoding_of(path, reading))
    return (block.encode(errors="surrogatepass") for block in blocks)


def blocks_of(text: str) -> Iterator[bytes]:
    """Does for a text that is in memory what `utf_8` does for a file."""
    for start in range(0, len(text), _BLOCK_CHARACTERS):
        yield text[start : start + _BLOCK_CHARACTERS].encode(errors="surrogatepass")
