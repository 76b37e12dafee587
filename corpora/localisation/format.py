"""What every format says of itself. Its own file declares one `FORMAT`, and the table lists them."""

import dataclasses
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from configs.reading import Reading
from corpora.segments import Flaw, Segment

_HEAD_BYTES = 1 << 20


class Pairing(NamedTuple):
    """What the path of a file of one language tells."""

    language: str
    source_language: str
    # The files with its source texts. There are none if it is a source itself, or if none was found.
    sources: tuple[Path, ...] = ()
    # Whether its keys are the source texts, so that it needs no other file.
    keys_are_sources: bool = False
    # Whether the path leaves no doubt that it is a translation, as `de.json` does and `old.json` does not.
    is_sure: bool = True

    @property
    def is_source(self) -> bool:
        return not self.sources and bool(self.language) and self.language == self.source_language

    @property
    def lacks_source(self) -> bool:
        return not (self.sources or self.is_source or self.keys_are_sources)


def _unpaired(_: Path, __: Reading) -> None:
    return None


@dataclasses.dataclass(frozen=True)
class Format:
    name: str
    endings: tuple[str, ...]
    # Yields a file's segments in order, and anywhere among them its flaws.
    scan: Callable[[Path, Reading], Iterator[Segment | Flaw]]
    # Returns the file with new translations, each given by its segment's place among the file's segments.
    with_translations: Callable[[Path, Reading, Mapping[int, str]], bytes]
    # Yields the file with a note for each segment, in a format that has a place for one.
    with_notes: Callable[[Path, Reading, Callable[[Segment], str]], Iterator[bytes]] | None = None
    # The placeholder syntax of all its strings, as `Details.formats` names it. A segment may add its own.
    syntax: str = ""
    # Gives None for a file that holds its own sources.
    pairing: Callable[[Path, Reading], Pairing | None] = _unpaired
    # A pattern that tells its files from others with their ending, as Qt's from TypeScript.
    mark: bytes = b""
    # Whether any project has files with these endings, of which few hold translations.
    is_common: bool = False

    def recognises(self, path: Path) -> bool:
        if not self.mark:
            return True
        try:
            with path.open("rb") as stream:
                head = stream.read(_HEAD_BYTES)
        except OSError:
            # Reading it will then say why it cannot be checked.
            return True
        # Without its zeros, the markup of a file in UTF-16 reads as ASCII.
        return bool(re.search(self.mark, head.replace(b"\0", b"")))
