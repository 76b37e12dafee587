"""The faults that a format's reader finds in the file itself."""

import dataclasses
from collections.abc import Iterator

from corpora.checks.rule import Note
from corpora.segments import Catalogue, Details, Segment


def broken(catalogue: Catalogue) -> Iterator[tuple[Segment, str]]:
    return _of_rule(catalogue, "file")


def obsolete(catalogue: Catalogue) -> Iterator[tuple[Segment, str]]:
    return _of_rule(catalogue, "obsolete")


def _of_rule(catalogue: Catalogue, rule: str) -> Iterator[tuple[Segment, str]]:
    """A flaw that concerns no string of the file is given an empty one, at its line."""
    if not (flaws := [flaw for flaw in catalogue.flaws if flaw.rule == rule]):
        return
    by_id = {segment.id: segment for segment in catalogue.segments}
    languages = {segment.details.language for segment in catalogue.segments}
    language = languages.pop() if len(languages) == 1 else catalogue.language
    for flaw in flaws:
        segment = by_id.get(flaw.id) or Segment(flaw.id, "", "", details=Details(language=language))
        if segment.details.line != flaw.line:
            segment = dataclasses.replace(segment, details=segment.details._replace(line=flaw.line))
        yield segment, flaw.message if flaw.sure else Note(flaw.message)
