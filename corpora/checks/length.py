"""A translation that is longer than its file allows."""

from collections.abc import Iterator

from corpora.segments import Segment
from corpora.syntaxes.markup import without_tags


def faults(segment: Segment) -> Iterator[str]:
    if limit := segment.details.max_length:
        size = len(without_tags(segment.translation, ""))
        if size > limit:
            yield f"is {size} characters, over the limit of {limit}"
