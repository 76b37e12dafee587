"""Lays a record's tags and spans over its text."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from configs.limits import LIKELY_WRONG
from corpora.segments import Segment, Span, Tagged

_MOST_LISTED = 30


class Mark(NamedTuple):
    """A stretch of text. A BAD gap is an empty one."""

    start: int
    end: int
    # "bad" for a tag, a span's severity, or nothing.
    kind: str
    probability: float


def is_likely_wrong(record: Tagged) -> bool:
    return record.get("error_probability", 0) >= LIKELY_WRONG


def short_id(segment: Segment) -> str:
    """A PO file's id holds its source, which is shown anyway."""
    holds_source = segment.id == segment.source or len(segment.source) > 3
    return segment.id.replace(segment.source, "").rstrip("|") if holds_source else segment.id


def word_marks(record: Any, side: str = "translation") -> list[Mark]:
    """Returns one for each word and each BAD gap, in order."""
    prefix = "source_" if side == "source" else ""
    starts, ends, tags, chances = (
        record.get(prefix + n, []) for n in ("starts", "ends", "tags", "bad_probability")
    )
    found = list(map(Mark, starts, ends, ("bad" if tag == "BAD" else "" for tag in tags), chances))
    gaps = zip(
        [0, *ends], record.get(f"{prefix}gap_tags", ()), record.get("gap_bad_probability", ()), strict=False
    )
    return sorted(found + [Mark(place, place, "bad", chance) for place, tag, chance in gaps if tag == "BAD"])


def leading_marks(record: Tagged, side: str) -> list[Mark]:
    """Returns the spans of a record that has them, and else its BAD tags."""
    if "spans" not in record:
        return [mark for mark in word_marks(record, side) if mark.kind]
    return span_marks(record["spans"], side)


def span_marks(spans: Iterable[Span], side: str) -> list[Mark]:
    return [Mark(s["start"], s["end"], s["severity"], s["probability"]) for s in spans if s["side"] == side]


def pieces(text: str, marked: Iterable[Mark]) -> Iterator[tuple[str, Mark | None]]:
    """Yields all of `text`: its marks, and what lies between them."""
    done = 0
    for mark in marked:
        if mark.start > done:
            yield text[done : mark.start], None
        yield text[mark.start : mark.end], mark
        done = mark.end
    if text[done:]:
        yield text[done:], None


def tagged(translation: str, record: Tagged) -> Iterator[tuple[str, Mark | None]]:
    return pieces(translation, (mark for mark in word_marks(record) if mark.kind))


def suspect_phrases(record: Tagged) -> list[str]:
    """Returns each run of BAD words."""
    words = zip(record["tags"], record["words"], record["starts"], [0, *record["ends"]], strict=False)
    return [
        "".join(f" {word}" if start > previous else word for _, word, start, previous in run).strip()
        for tag, run in itertools.groupby(words, key=lambda row: row[0])
        if tag == "BAD"
    ]


def span_lists(segment: Segment, spans: Iterable[Span]) -> dict[str, list[str]]:
    """Returns the quoted texts of the spans, under the words that name their kinds."""
    lists: dict[str, list[str]] = {"Major": [], "Left out": [], "Minor": []}
    for span in spans:
        label = "Left out" if span["side"] == "source" else span["severity"].capitalize()
        lists[label].append(f'"{getattr(segment, span["side"])[span["start"] : span["end"]]}"')
    return lists


def sentences(lists: Mapping[str, Sequence[str]]) -> str:
    """Returns `Label: a, b.` for each list that has anything in it."""
    return " ".join(
        f"{label}: {', '.join(listed[:_MOST_LISTED])}{' and more' if len(listed) > _MOST_LISTED else ''}."
        for label, listed in lists.items()
        if listed
    )
