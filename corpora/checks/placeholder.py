"""A placeholder or a tag that is lost, added, renamed, broken, of another type or in the wrong order."""

import functools
import re
from collections.abc import Iterator

from corpora.checks import arguments, tags
from corpora.checks.gravity import Fatal, Risk
from corpora.checks.rule import Note
from corpora.segments import Plural, Segment
from corpora.syntaxes import table
from corpora.syntaxes.grammar import Broken, Code, Doubt, Role, blanked
from corpora.syntaxes.reader import Reader

_SIMPLE = r"%(?:\(\w+\)|[1-9]\$)?[sdr@]|%\{\w+\}|\{\{\w+\}\}|\{\w*\}|%[1-9](?![\w$.,])|</?\w+>"
_LOST = " is missing"


def faults(segment: Segment) -> Iterator[str]:
    details, translation = segment.details, segment.translation
    plural = details.plural or Plural("", False, segment.source, segment.source)
    if _plainly_alike(details.formats, translation, segment.source, plural.general):
        return
    reader = Reader(details.formats, plural.general, translation, plural.others)
    try:
        codes = reader.codes(translation)
    except Broken as error:
        yield Fatal(f"{error}{_what_is_lost(segment, reader)}")
        return
    of_syntax = list(reader.faults(translation))
    yield from (Risk(fault) if isinstance(fault, Doubt) else Fatal(fault) for fault in of_syntax)
    # What else differs then follows from that fault.
    if not all(isinstance(fault, Doubt) for fault in of_syntax):
        return
    found = list(arguments.differences(segment, plural, reader, codes))
    if "<" in segment.source or "<" in translation:
        of_tags = list(tags.differences(segment, plural))
        found = [fault for fault in found if not _goes_with_a_tag(fault, of_tags)] + of_tags
    yield from found or _stray_braces(segment, reader, codes)


def _goes_with_a_tag(fault: str, of_tags: list[str]) -> bool:
    """An argument within a tag that is lost, as in `<a href="%s">`, is lost with it."""
    lost = fault.removesuffix(_LOST)
    errors = (one for one in of_tags if one.endswith(_LOST) and not isinstance(one, Note))
    return lost != fault and not isinstance(fault, Fatal) and any(lost in one for one in errors)


def _plainly_alike(formats: frozenset[str], translation: str, source: str, general: str) -> bool:
    """Most translations keep a few simple placeholders in their order, and need no closer look."""
    if not (pattern := _simple_or_sign(formats)):
        return False
    ours = pattern.findall(translation)
    if "" in ours or not _same(ours, pattern.findall(source)):
        return False
    return general is source or _same(ours, pattern.findall(general))


def _same(ours: list[str], theirs: list[str]) -> bool:
    """Python's named arguments, the commonest in catalogues, may stand in any order."""
    return ours == theirs or (set(ours) == set(theirs) and all(code.startswith("%(") for code in ours))


@functools.lru_cache(256)
def _simple_or_sign(formats: frozenset[str]) -> re.Pattern[str] | None:
    """Returns a pattern that finds each simple placeholder, and any other sign as an empty string."""
    signs = table.signs(formats)
    if signs is None:
        return None
    own = f"[{re.escape(signs)}]|" if signs else ""
    return re.compile(rf"{own}({_SIMPLE})|[<{{}}%$]|:[a-z]")


def _what_is_lost(segment: Segment, reader: Reader) -> str:
    """Returns the end of a message on a broken text, which names what should stand there."""
    values = (code for code in reader.codes_or_guess(segment.source) if code.role is Role.VALUE)
    lost = next((code.text for code in values if code.text not in segment.translation), "")
    return lost and f"; the source has {lost}"


def _stray_braces(segment: Segment, reader: Reader, codes: list[Code]) -> Iterator[str]:
    """Finds a brace that is left over from a placeholder, as in `{name}}`, and so is shown."""
    ours = _braces_outside(codes, segment.translation)
    if ours.count("{") == ours.count("}") or "{" not in segment.source:
        return
    if not _braces_outside(reader.codes_or_guess(segment.source), segment.source):
        yield f"{ours[0]} belongs to no placeholder, and is shown as it stands"


def _braces_outside(codes: list[Code], text: str) -> list[str]:
    rest = blanked(text, [(code.start, code.end) for code in codes], " ")
    return re.findall("[{}]", re.sub("'[{}]+'", "", rest))
