"""A translation that its platform passes over until someone confirms it."""

from collections.abc import Iterator

from corpora.segments import Segment


def faults(segment: Segment) -> Iterator[str]:
    if segment.details.fuzzy:
        yield ""
