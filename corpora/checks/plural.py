"""A plural form that the language needs and the message lacks."""

from collections.abc import Iterator

from corpora.segments import Segment


def faults(segment: Segment) -> Iterator[str]:
    if segment.details.plural:
        yield from map(missing, segment.details.plural.missing)


def missing(form: str) -> str:
    return f"form {form} is missing"
