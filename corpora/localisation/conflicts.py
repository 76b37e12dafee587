"""The markers that an unfinished merge leaves in a file, whatever its format."""

import mmap
import re
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora.segments import Flaw

_MESSAGE = "holds the markers of a merge conflict. Finish the merge"
_START, _END = re.compile(rb"<<<<<<<[ \r\n]"), re.compile(rb"\n>>>>>>>(?:[ \r\n]|\Z)")
_BEFORE_A_LINE = (b"\n", b"\xef\xbb\xbf")


def flaw(path: Path, reading: Reading) -> Flaw | None:
    """It takes both the first and the last marker, since a text may hold a row of either sign."""
    file = reading.file_for(path)
    if not file.is_file() or not file.stat().st_size:
        return None
    with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        starts = [found.start() for found in _START.finditer(data)]
        for start in starts:
            if start == 0 or data[max(start - 3, 0) : start].endswith(_BEFORE_A_LINE):
                line = data[:start].count(b"\n") + 1
                return Flaw(line, "", "file", _MESSAGE) if _END.search(data, start) else None
    return None


def refuse(path: Path, reading: Reading) -> None:
    if found := flaw(path, reading):
        raise UserError(f"{path}, line {found.line}: {found.message}.")
