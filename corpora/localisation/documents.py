"""A file's whole text, and copies of it with some stretches replaced."""

import bisect
import functools
import re
from collections.abc import Iterable
from pathlib import Path

from configs.errors import UserError
from configs.limits import MAX_DOCUMENT_BYTES
from configs.reading import Reading
from corpora.files import check_size, decoded

_UTF_16 = {b"\xff\xfe": "utf-16-le", b"<\0": "utf-16-le", b"\xfe\xff": "utf-16-be", b"\0<": "utf-16-be"}
_DECLARED = re.compile(
    rb"""<\?xml[^>]*encoding\s*=\s*["'](?!utf-?(?:16|32)|unicode)([\w.-]+)""", re.IGNORECASE
)
_INDENT = re.compile(r"[ \t]+")

Edit = tuple[int, int, str]
"""What takes the place of the text between two offsets."""


def encoding_of(path: Path, reading: Reading) -> str:
    """XML and UTF-16 say what they are. `--encoding` is for a file that names a wrong encoding, or none."""
    path = reading.file_for(path)
    if not path.is_file():
        return reading.encoding
    with path.open("rb") as stream:
        head = stream.read(200)
    declared = None if reading.overrides_declarations else _DECLARED.match(head)
    return _UTF_16.get(head[:2]) or (declared[1].decode() if declared else reading.encoding)


class Document:
    """`text` is all of the file, with any byte-order mark and its own line endings."""

    def __init__(self, path: Path, reading: Reading, encoding: str = "") -> None:
        check_size(reading.file_for(path), MAX_DOCUMENT_BYTES)
        self.path, self.reading, self.encoding = path, reading, encoding or encoding_of(path, reading)
        self.text = decoded(reading.file_for(path).read_bytes(), str(path), self.encoding)

    @functools.cached_property
    def line_end(self) -> str:
        return found[0] if (found := re.search(r"\r\n?|\n", self.text)) else "\n"

    @functools.cached_property
    def escapes_unicode(self) -> bool:
        """Whether it writes `\\u00fc` for what is not ASCII."""
        return self.text.isascii() and "\\u" in self.text

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer(r"\r\n?|\n", self.text))]

    def line(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)

    def indent(self, offset: int) -> str:
        """Returns the white space that the line of `offset` starts with."""
        found = _INDENT.match(self.text, self._line_starts[self.line(offset) - 1], offset)
        return found[0] if found else ""

    def refusal(self, offset: int, problem: str) -> UserError:
        return UserError(f"{self.path}, line {self.line(offset)}: {problem}")

    def appended(self, line: str) -> Edit:
        lead = self.line_end if self.text.strip("\ufeff") and not self.text.endswith(("\n", "\r")) else ""
        return len(self.text), len(self.text), lead + line + self.line_end

    def edited(self, edits: Iterable[Edit], errors: str = "replace") -> bytes:
        """Insertions at one place keep their order."""
        parts, done = [], 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            parts += [self.text[done:start], new]
            done = end
        return "".join([*parts, self.text[done:]]).encode(self.encoding, errors)
