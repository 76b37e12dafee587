"""One source translated in two ways, and one translation that stands for two sources."""

import functools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from corpora.segments import Catalogue, Segment
from corpora.syntaxes.prose import prose

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~…。：！？“”‘’«»„]")


class _First(NamedTuple):
    gist: str
    text: str
    place: str


def faults(catalogues: Sequence[Catalogue]) -> Iterator[tuple[Path, Segment, str]]:
    seen = Consistency()
    for path, segments, *_ in catalogues:
        for segment in segments:
            for message in seen.faults(segment, f"{path}:{segment.details.line}"):
                yield path, segment, message


class Consistency:
    """Compares each segment with the first that had its source, or its translation, in the same language."""

    def __init__(self) -> None:
        self._translations: dict[tuple[str, ...], _First] = {}
        self._sources: dict[tuple[str, ...], _First] = {}

    def faults(self, segment: Segment, place: str) -> Iterator[str]:
        details = segment.details
        source, translation = _source_gist(segment.source), _gist(segment.translation)
        if details.plural or not source or not translation:
            return
        own = _First(translation, segment.translation, place)
        first = self._translations.setdefault((details.language, details.context, segment.source), own)
        if first.gist != translation:
            yield f'the same source is "{first.text}" at {first.place}'
        # Many languages do not tell one file from several.
        own = _First(_without_number(source), segment.source, place)
        first = self._sources.setdefault((details.language, translation), own)
        if first.gist.replace(" ", "") != own.gist.replace(" ", ""):
            yield f'the same translation stands for "{first.text}" at {first.place}'


def _gist(text: str) -> str:
    """Letter case, punctuation and placeholders make no difference."""
    return " ".join(_PUNCTUATION.sub(" ", prose(text)).casefold().split())


# Each source comes once for each language.
_source_gist = functools.lru_cache(100_000)(_gist)


@functools.lru_cache(100_000)
def _without_number(gist: str) -> str:
    return re.sub(r"(?:ies|e?s|[ey])\b", "", gist)
