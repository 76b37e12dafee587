"""Finds the one string that a correction was made for."""

import collections
import unicodedata
from collections.abc import Callable, Collection, Sequence

from corpora.corrections.records import Cause, Correction, Refusal
from corpora.segments import Segment

CHANGED = Refusal(Cause.CHANGED, "its translation has changed in the file since")


def folded(text: str) -> str:
    """Evens out what a table may change on its travels: the form of accents, and line ends."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n")


class Strings:
    """The strings of one file, by their places among its segments."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self._alike = collections.defaultdict(list)
        for number, segment in enumerate(segments):
            self._alike[folded(segment.id), folded(segment.source)].append(number)

    def find(self, correction: Correction) -> int | Refusal:
        """Returns the place of the string with this id and source, whatever its translation is by now."""
        numbers = self._alike.get((folded(correction.id), folded(correction.source)), [])
        if not numbers:
            return Refusal(Cause.GONE, "the file has no string with this id and source")
        tests: tuple[Callable[[Segment], bool], ...] = (
            lambda segment: (segment.id, segment.source) == (correction.id, correction.source),
            lambda segment: segment.details.line == correction.line,
        )
        for test in tests:
            numbers = [number for number in numbers if test(self.segments[number])] or numbers
        if len(numbers) > 1:
            return Refusal(Cause.GONE, f"the file has {len(numbers)} strings with this id and source")
        return numbers[0]


def holds(segment: Segment, texts: Collection[str]) -> bool:
    return folded(segment.translation) in map(folded, texts)
