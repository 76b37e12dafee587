"""Lays a record's tags over its text."""

import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from corpora.tagging.segments import Tagged


class Span(NamedTuple):
    """A word, or a BAD gap, which is empty."""

    start: int
    end: int
    bad: bool
    probability: float


def spans(record: Any, side: str = "") -> list[Span]:
    """Returns those of the translation in order, or with `side="source_"` those of the source."""
    starts, ends, tags, probability = (
        record.get(side + n, []) for n in ("starts", "ends", "tags", "bad_probability")
    )
    found = list(map(Span, starts, ends, (tag == "BAD" for tag in tags), probability))
    gaps = zip(
        [0, *ends], record.get(f"{side}gap_tags", ()), record.get("gap_bad_probability", ()), strict=False
    )
    return sorted(found + [Span(place, place, True, chance) for place, tag, chance in gaps if tag == "BAD"])


def pieces(text: str, marked: list[Span]) -> Iterator[tuple[str, Span | None]]:
    """Yields all of `text`: its spans, and what lies between them."""
    done = 0
    for span in marked:
        if span.start > done:
            yield text[done : span.start], None
        yield text[span.start : span.end], span
        done = span.end
    if text[done:]:
        yield text[done:], None


def runs(text: str, record: Tagged, side: str = "") -> Iterator[tuple[str, bool]]:
    """Yields all of `text`, each part with whether it is BAD. A gap has no text."""
    return ((part, bool(span)) for part, span in pieces(text, [s for s in spans(record, side) if s.bad]))


def suspect_phrases(record: Tagged) -> list[str]:
    """Returns each run of BAD words."""
    words = zip(record["tags"], record["words"], record["starts"], [0, *record["ends"]], strict=False)
    return [
        "".join(" " * (start > previous) + word for _, word, start, previous in run).strip()
        for tag, run in itertools.groupby(words, key=lambda row: row[0])
        if tag == "BAD"
    ]
