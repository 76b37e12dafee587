"""Puts corrections into a localisation file, and refuses each one that it cannot vouch for."""

import collections
import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import checks, localisation
from corpora.localisation.revisions import segments_of
from corpora.segments import Segment


class Correction(NamedTuple):
    # Says in a message where it came from.
    place: str
    id: str
    source: str
    # The translations that the file may hold, for this to be a correction of it.
    seen: Sequence[str]
    text: str


class Outcome(NamedTuple):
    content: bytes
    applied: list[tuple[Segment, Correction]]
    refused: list[tuple[Correction, str]]


def corrected(path: Path, reading: Reading, corrections: Iterable[Correction]) -> Outcome:
    """Returns the file's new content, and writes nothing."""
    segments = list(localisation.segments(path, reading))
    by_id = collections.defaultdict(list)
    for place, segment in enumerate(segments):
        by_id[_spaced(segment.id)].append(place)
    accepted: dict[int, Correction] = {}
    refused = []
    for correction in corrections:
        numbers = [
            n for n in by_id.get(_spaced(correction.id), ()) if _same(segments[n].source, correction.source)
        ]
        number = next((n for n in numbers if n not in accepted), None)
        if number is None:
            reason = (
                "an earlier row corrects it" if numbers else "the file has no segment with this id and source"
            )
        else:
            correction = correction._replace(text=_with_ends_of(segments[number], correction.text))
            reason = _objection(segments[number], correction)
        if reason:
            refused.append((correction, reason))
        elif number is not None and (
            correction.text != segments[number].translation or segments[number].draft
        ):
            accepted[number] = correction
    new = _writable(
        path, reading, segments, {number: correction.text for number, correction in accepted.items()}
    )
    refused += [
        (accepted[n], "this text cannot be written at this place of the file")
        for n in accepted
        if n not in new
    ]
    content = localisation.FORMATS[path.suffix.lower()].with_translations(path, reading, new)
    return Outcome(content, [(segments[number], accepted[number]) for number in new], refused)


def placeholder_faults(segment: Segment, text: str) -> list[str]:
    faults = checks.faults(dataclasses.replace(segment, translation=text))
    return [" ".join(fault).strip() for fault in faults if fault.rule in ("placeholder", "empty")]


def _objection(segment: Segment, correction: Correction) -> str:
    if not any(_same(segment.translation, text) for text in (*correction.seen, correction.text)):
        return "its translation has changed in the file since"
    return "; ".join(placeholder_faults(segment, correction.text))


def _writable(
    path: Path, reading: Reading, segments: Sequence[Segment], new: Mapping[int, str]
) -> dict[int, str]:
    """Returns the changes after which the file reads as it should, found by halving."""
    if not new:
        return {}
    expected = [(s.id, s.source, new.get(number, s.translation)) for number, s in enumerate(segments)]
    try:
        content = localisation.FORMATS[path.suffix.lower()].with_translations(path, reading, new)
        found = [(s.id, s.source, s.translation) for s in segments_of(content, path, reading)]
    except UserError:
        found = []
    if collections.Counter(found) == collections.Counter(expected):
        return dict(new)
    numbers = list(new)
    if len(numbers) == 1:
        return {}
    halves = (numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :])
    first, second = (
        _writable(path, reading, segments, {number: new[number] for number in half}) for half in halves
    )
    # Each half may be sound and the two together not, as a code's text and the text around it are.
    is_whole = len(first) + len(second) == len(new)
    return first if is_whole else _writable(path, reading, segments, first | second)


def _with_ends_of(segment: Segment, text: str) -> str:
    """Spreadsheets change line endings, and hide the white space at a cell's ends."""
    if "\r" not in segment.source + segment.translation:
        text = text.replace("\r\n", "\n")
    like = segment.translation if segment.translation.strip() else segment.source
    lead, tail = like[: len(like) - len(like.lstrip())], like[len(like.rstrip()) :]
    text = text if text[:1].isspace() or not segment.source[:1].isspace() else lead + text
    return text if text[-1:].isspace() or not segment.source[-1:].isspace() else text + tail


def _same(first: str, second: str) -> bool:
    return _spaced(first) == _spaced(second)


def _spaced(text: str) -> str:
    return " ".join(text.split())
