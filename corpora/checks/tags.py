"""Compares the tags of a translation with its source's."""

import collections
import re
from collections.abc import Collection, Iterator

from corpora.checks.rule import Note
from corpora.segments import Plural, Segment
from corpora.syntaxes import markup
from corpora.syntaxes.markup import Tag

# Line breaks, and raised endings as in French 2<sup>e</sup>, are the translator's to place.
_LINE_BREAKS = ("br", "wbr")
_OF_TYPOGRAPHY = (*_LINE_BREAKS, "sup", "sub")
_EMPHASIS = {"b", "i", "u", "code"}
_OF_HTML = {*_EMPHASIS, "a", "br", "p", "span", "strong", "em", "big", "small"}
# Form designers wrap each tooltip in a whole page, which a translation can do without.
_A_PAGE = re.compile(r"\s*<(?:html|!DOCTYPE)\b", re.IGNORECASE)
_OF_A_PAGE = {"html", "head", "body", "meta", "style", "p"}
_SYNONYMS = {"strong": "b", "em": "i"}


def differences(segment: Segment, plural: Plural) -> Iterator[str]:
    movable = segment.details.movable_codes
    all_forms = f"{plural.general} {plural.others}"
    wanted = _tags(segment, segment.source, ())
    found = _tags(segment, segment.translation, {tag.name for tag in markup.tags(all_forms)})
    known = markup.names(all_forms) | {tag.name for tag in _tags(segment, all_forms, ())}
    missing = [tag for tag in _lacking(wanted, found) if tag.text not in movable]
    if plural.single:
        # In XLIFF, a plural's count is an inline code.
        missing = [tag for tag in missing if tag.step or tag.name[0] != "x"]
    yield from (Note(f"{tag.text} is missing") for tag in missing if tag.name in _LINE_BREAKS)
    lost = _elements([tag for tag in missing if tag.name not in _LINE_BREAKS])
    added = [tag for tag in found if tag.name not in known and tag.name not in _OF_TYPOGRAPHY]
    added = [tag for tag in added if tag.text not in movable]
    new = _elements(added)
    for old, other in zip(lost, new, strict=False):
        yield f"{old} was changed to {other}"
    yield from (f"{element} is missing" for element in lost[len(new) :])
    is_slight = bool(added) and not markup.misnested(added) and _is_emphasis_that_shows(added, segment)
    for element in new[len(lost) :]:
        yield Note(f"{element} was added") if is_slight else f"{element} was added"
    if lost or new or movable or markup.misnested(wanted):
        return
    if odd := markup.misnested(found):
        yield f"{odd.text} no longer nests"


def _is_emphasis_that_shows(added: list[Tag], segment: Segment) -> bool:
    """Android takes such tags in any string. Elsewhere a source with HTML shows that HTML is rendered."""
    is_rendered = "android" in segment.details.formats or bool(markup.names(segment.source) & _OF_HTML)
    return is_rendered and all(tag.name in _EMPHASIS for tag in added)


def _tags(segment: Segment, text: str, known: Collection[str]) -> list[Tag]:
    """HTML has two names for bold and for italics. To i18next, each name is a component of its own."""
    found = markup.tags(text, known)
    if _A_PAGE.match(segment.source):
        found = [tag for tag in found if tag.name not in _OF_A_PAGE]
    if "i18next" in segment.details.formats:
        return found
    return [tag._replace(name=_SYNONYMS.get(tag.name, tag.name)) for tag in found]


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
        # A tag such as `<p>` has no step, since it needs no end tag, but it may have one.
        is_end = tag.step < 0 or tag.text.startswith("</")
        if is_end and opened[tag.name]:
            spelled[opened[tag.name].pop()] += f"…{tag.text}"
            continue
        if not is_end:
            opened[tag.name].append(len(spelled))
        spelled.append(tag.text)
    return spelled
