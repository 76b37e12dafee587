"""Compares the tags of a translation with its source's."""

import collections
from collections.abc import Iterator

from corpora.segments import Plural, Segment
from corpora.syntaxes import markup
from corpora.syntaxes.markup import Tag

# Line breaks, and raised endings as in French 2<sup>e</sup>, are the translator's to place.
_OF_TYPOGRAPHY = ("br", "wbr", "sup", "sub")


def differences(segment: Segment, plural: Plural) -> Iterator[str]:
    movable = segment.details.movable_codes
    wanted = markup.tags(segment.source)
    anywhere = {tag.name for tag in markup.tags(f"{plural.general} {plural.others}")}
    found = markup.tags(segment.translation, anywhere)
    missing = [tag for tag in _lacking(wanted, found) if tag.text not in movable]
    if plural.single:
        # In XLIFF, a plural's count is an inline code.
        missing = [tag for tag in missing if tag.step or tag.name[0] != "x"]
    added = [tag for tag in found if tag.name not in anywhere and tag.name not in _OF_TYPOGRAPHY]
    added = [tag for tag in added if tag.text not in movable]
    lost, new = _elements(missing), _elements(added)
    for old, other in zip(lost, new, strict=False):
        yield f"{old} was changed to {other}"
    yield from (f"{element} is missing" for element in lost[len(new) :])
    yield from (f"{element} was added" for element in new[len(lost) :])
    if lost or new or movable or markup.misnested(wanted):
        return
    if odd := markup.misnested(found):
        yield f"{odd.text} no longer nests"


def _lacking(wanted: list[Tag], found: list[Tag]) -> Iterator[Tag]:
    left = collections.Counter((tag.name, tag.step) for tag in found)
    for tag in wanted:
        left[tag.name, tag.step] -= 1
        if left[tag.name, tag.step] < 0:
            yield tag


def _elements(tags: list[Tag]) -> list[str]:
    """Spells the tags, with an end tag beside its start tag, since the two are one fault."""
    spelled: list[str] = []
    opened: dict[str, list[int]] = collections.defaultdict(list)
    for tag in tags:
        if tag.step < 0 and opened[tag.name]:
            spelled[opened[tag.name].pop()] += f"…{tag.text}"
            continue
        if tag.step > 0:
            opened[tag.name].append(len(spelled))
        spelled.append(tag.text)
    return spelled
