"""Reads an XML file a unit at a time, and rewrites units without touching a byte between them.

It drives expat itself, since a tree library does not tell where in the file an element lies.
"""

import codecs
import dataclasses
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from xml.parsers import expat
from xml.sax.saxutils import escape

from configs.errors import UserError
from configs.limits import MAX_UNIT_BYTES, MAX_XML_DEPTH
from corpora.files import read_blocks

_UTF_16 = {b"\xff\xfe": "utf-16-le", b"<\0": "utf-16-le", b"\xfe\xff": "utf-16-be", b"\0<": "utf-16-be"}
_DECLARED = re.compile(
    rb"""<\?xml[^>]*encoding\s*=\s*["'](?!utf-?(?:16|32)|unicode)([\w.-]+)""", re.IGNORECASE
)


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
    content: "list[Element | str]" = dataclasses.field(default_factory=list)

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    @property
    def children(self) -> "list[Element]":
        return [part for part in self.content if isinstance(part, Element)]

    def all(self, name: str) -> "list[Element]":
        """Returns the children of a name, in this element's own namespace."""
        return [child for child in self.children if child.name == name and child.namespace == self.namespace]

    def first(self, name: str) -> "Element | None":
        return next(iter(self.all(name)), None)

    def below(self, name: str) -> "Iterator[Element]":
        """Yields the outermost descendants of a name, in any namespace."""
        for child in self.children:
            yield from [child] if child.name == name else child.below(name)

    def lineage(self) -> "Iterator[Element]":
        element: Element | None = self
        while element:
            yield element
            element = element.parent


Edit = tuple[int, int, bytes]
"""What takes the place of the bytes between two offsets."""


def elements(path: Path, encoding: str, root: str, names: Collection[str]) -> Iterator[Element]:
    """Yields each of the root's namespace that has one of `names`, whole. Others keep only attributes."""
    builder = _Builder(path, root, names)
    for block in _utf_8(path, encoding):
        yield from builder.feed(block)
    yield from builder.feed(b"")


class _Builder:
    def __init__(self, path: Path, root: str, names: Collection[str]) -> None:
        self._path, self._root, self._names = path, root, names
        self._open: list[Element] = []
        self._unit: Element | None = None
        self._ready: list[Element] = []
        self._fed = 0
        # With no handler for external entities, expat opens no file or address, the DTD's included.
        parser = self._parser = expat.ParserCreate("utf-8", namespace_separator="\x01")
        parser.namespace_prefixes = parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self._text, self._doctype
        parser.SkippedEntityHandler = lambda name, _: self._refuse(
            f"&{name}; is not XML. Write the character itself."
        )

    def feed(self, block: bytes) -> list[Element]:
        try:
            self._parser.Parse(block, not block)
        except expat.ExpatError as error:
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

    def _doctype(self, _: str, __: str | None, ___: str | None, declares: int) -> None:
        if declares:
            self._refuse("its DOCTYPE declares entities or defaults, which are never read. Remove them.")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        namespace, name, prefix = [*tag.split("\x01"), ""][:3] if "\x01" in tag else ("", tag, "")
        if not self._open and name != self._root:
            self._refuse(f"the root is <{name}>, and this ending calls for <{self._root}>. Rename the file.")
        if len(self._open) == MAX_XML_DEPTH:
            self._refuse(f"elements are nested past the limit of {MAX_XML_DEPTH}. Flatten them.")
        keyed = {" ".join(key.split("\x01")[:2]): value for key, value in attributes.items()}
        parent, parser = self._open[-1] if self._open else None, self._parser
        element = Element(
            name, namespace, prefix, keyed, parent, parser.CurrentLineNumber, parser.CurrentByteIndex
        )
        if self._unit:
            self._open[-1].content.append(element)
        elif name in self._names and namespace == self._open[0].namespace:
            self._unit = element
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


def rewritten(
    path: Path, encoding: str, changes: Iterable[tuple[Element, Callable[["Splicer"], None]]]
) -> Iterator[bytes]:
    """Yields the file in its own encoding, with each unit as its function leaves it."""
    encode = codecs.getincrementalencoder(_encoding(path, encoding))("xmlcharrefreplace").encode
    blocks, held, offset = _utf_8(path, encoding), bytearray(), 0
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
        return f"<{name}{' ' * bool(attributes)}{attributes}>{content}</{name}>"

    def notes(self, name: str, attributes: str, texts: Iterable[str]) -> list[str]:
        return [self.tag(name, attributes, escape(text)) for text in texts]

    def remove(self, element: Element) -> None:
        close = element.close - self.unit.start
        end = close if self.is_bare(element) else self._text.index(b">", close) + 1
        self._edits.append((self._space_before(element.start), end, b""))

    def insert(self, markup: Iterable[str], before: int, like: Element) -> None:
        """Each is indented as `like` is."""
        indent = self._text[self._space_before(like.start) : like.start - self.unit.start]
        place = self._space_before(before)
        self._edits.append((place, place, b"".join(indent + one.encode() for one in markup)))

    def is_bare(self, element: Element) -> bool:
        """Whether it has no end tag, as `<notes/>` has not."""
        return not element.content and self._text[: element.close - self.unit.start].endswith(b"/>")

    def result(self) -> bytes:
        parts, done = [], 0
        for start, end, text in sorted(self._edits):
            parts += [self._text[done:start], text]
            done = end
        return b"".join([*parts, self._text[done:]])

    def _space_before(self, offset: int) -> int:
        place = offset - self.unit.start
        while self._text[place - 1] in b" \t\r\n":
            place -= 1
        return place


def _utf_8(path: Path, encoding: str) -> Iterator[bytes]:
    return (block.encode(errors="surrogatepass") for block in read_blocks(path, _encoding(path, encoding)))


def _encoding(path: Path, given: str) -> str:
    """XML names its own encoding. `--encoding` is for a file that names a wrong one, or none."""
    if not path.is_file():
        return given
    with path.open("rb") as stream:
        head = stream.read(200)
    declared = _DECLARED.match(head) if given == "utf-8" else None
    return _UTF_16.get(head[:2]) or (declared[1].decode() if declared else given)
