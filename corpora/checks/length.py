"""A translation that is longer than its file allows."""

from collections.abc import Iterator

from corpora.checks.syntaxes.markup import without_tags
from corpora.tagging.segments import Segment


def faults(segment: Segment) -> Iterator[str]:
    if limit := segment.details.max_length:
        size = len(without_tags(segment.translation, ""))
        if size > limit:
            yield f"is {size} characters, over the limit of {limit}"
