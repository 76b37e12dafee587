"""Labels from MQM ratings, in which raters mark each error's span, category and severity."""

import collections
import dataclasses
import re
import statistics
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from corpora.segments import Error, Segment

# WMT's weights.
POINTS = {"no-error": 0.0, "neutral": 0.0, "minor": 1.0, "major": 5.0, "critical": 10.0}
MOST_POINTS = 25.0
# However grave such an error is, the meaning survives it.
_OF_FORM = re.compile(r"fluency|style|linguistic|locale.conventions?\W*(?!name)\w", re.IGNORECASE)
_MARKS = re.compile(r"</?v>")


class Mark(NamedTuple):
    """One error of one rater. An empty span says that the rater did not place it."""

    category: str
    severity: str  # a key of POINTS
    side: str = "translation"
    start: int = 0
    end: int = 0

    @property
    def points(self) -> float:
        category = self.category.lower()
        if category.startswith("source"):
            return 0.0
        if category.startswith("non-translation"):
            return MOST_POINTS
        return 0.1 if self.severity == "minor" and "punctuation" in category else POINTS[self.severity]

    @property
    def major(self) -> bool:
        return self.points >= POINTS["major"] and not _OF_FORM.match(self.category)


class Rating(NamedTuple):
    """What one rater marked in one translation."""

    source: str
    translation: str
    marks: Sequence[Mark]
    document: str = ""


class Row(NamedTuple):
    """A row of WMT's tables: one error, between `<v>` and `</v>` in either text."""

    source: str
    translation: str
    category: str
    severity: str
    rater: str = ""
    document: str = ""


def from_rows(rows: Iterable[Row]) -> Iterator[Rating]:
    """Gathers the rows that have the same rater and the same texts."""
    marks: dict[tuple[str, ...], list[Mark]] = collections.defaultdict(list)
    for row in rows:
        mark = Mark(row.category, row.severity)
        for side, text in (("source", row.source), ("translation", row.translation)):
            if span := re.search(r"<v>(.*?)(?:</v>|$)", text, re.DOTALL):
                mark = mark._replace(side=side, start=span.start(), end=span.start() + len(span[1]))
        marks[_MARKS.sub("", row.source), _MARKS.sub("", row.translation), row.document, row.rater].append(
            mark
        )
    for (source, translation, document, _), own in marks.items():
        yield Rating(source, translation, own, document)


def segments(ratings: Iterable[Rating]) -> Iterator[Segment]:
    """Yields a segment for each distinct pair of texts, with the mean of its ratings."""
    by_texts = collections.defaultdict(list)
    for rating in ratings:
        by_texts[rating.source, rating.translation].append(rating)
    for number, (texts, own) in enumerate(by_texts.items(), start=1):
        yield rated(Segment(str(number), *texts, document=own[0].document), own)


def rated(segment: Segment, ratings: Sequence[Rating]) -> Segment:
    errors, unmarked = [], ""
    for mark in (mark for rating in ratings for mark in rating.marks if mark.points):
        omission = "omission" in mark.category.lower()
        # Raters who cannot mark the source put an omission somewhere in the translation.
        if mark.start < mark.end and not (omission and mark.side == "translation"):
            errors.append(Error(mark.side, mark.start, mark.end, mark.major, 1 / len(ratings)))
        elif mark.major:
            unmarked = "source" if omission else "translation"
    return dataclasses.replace(
        segment,
        wrong=statistics.fmean(any(mark.major for mark in rating.marks) for rating in ratings),
        score=-statistics.fmean(min(sum(m.points for m in rating.marks), MOST_POINTS) for rating in ratings),
        errors=tuple(errors),
        unmarked=unmarked,
    )
