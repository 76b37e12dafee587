"""An acronym or a product's name that became another, such as PNG for SVG."""

import collections
import re
from collections.abc import Iterator

from rapidfuzz.distance.Levenshtein import distance

from corpora.checks.terms import Terms
from corpora.segments import Catalogue, Segment
from corpora.syntaxes import prose

# SVG and MP3; GitHub and macOS.
_NAME = re.compile(r"(?<![\w&])(?:[A-Z][A-Z0-9]{2,4}|[A-Z]?[a-z]+[A-Z][A-Za-z]*)(?![0-9A-Za-z_À-ɏ])")
_HAS_A_NAME = re.compile(r"[A-Za-z][A-Z]")


def faults(catalogue: Catalogue, terms: Terms) -> Iterator[tuple[Segment, str]]:
    """A language may have an acronym of its own, as German has DSGVO. It then uses that one every time."""
    words = set(re.findall(r"\w+", " ".join(segment.source for segment in catalogue.segments)))
    swaps = [(segment, swap) for segment in catalogue.segments if (swap := _swap(segment, words))]
    counts = collections.Counter(swap for _, swap in swaps)
    for segment, (lost, added) in swaps:
        if counts[lost, added] == 1:
            yield segment, f"{lost} became {added}"
    for segment in catalogue.segments:
        for term in terms.kept_in(segment.source):
            if term.casefold() not in segment.translation.casefold():
                yield segment, f"{term} is to stay as it is"


def _swap(segment: Segment, words: set[str]) -> tuple[str, str] | None:
    """`words` are those of all the sources."""
    if not _HAS_A_NAME.search(segment.source) or segment.source.isupper() or segment.translation.isupper():
        return None
    source, translation = prose.pair(segment.source, segment.translation, segment.details.formats)
    for lost in _only_in(source, translation):
        # A word in capitals that also stands in small letters is only stressed.
        if lost.isupper() and lost.lower() in words:
            continue
        for added in _only_in(translation, source):
            if lost.isupper() != added.isupper():
                continue
            if added in words or (len(lost) == len(added) if lost.isupper() else distance(lost, added) == 1):
                return lost, added
    return None


def _only_in(text: str, other: str) -> list[str]:
    """Another case, or an ending such as the plural's, makes no other name."""
    letters = re.sub(r"[\W_]", "", other.lower())
    return [name for name in _NAME.findall(text) if name.lower().removesuffix("s") not in letters]
