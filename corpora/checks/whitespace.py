"""White space that was lost at either end, where a program joins the text to another."""

import re
from collections.abc import Iterator

from corpora.checks.rule import Note
from corpora.segments import Segment

# Chinese and Japanese need no space, and their punctuation has its own.
# A Korean particle needs none before it.
_WIDE = "\u3000-\u9fff\uff00-\uffef"
_NEEDS_NO_SPACE = {"start": re.compile(f"[{_WIDE}\uac00-\ud7af,.]"), "end": re.compile(f"[{_WIDE}]")}
_OF_YAML = frozenset({"rails", "symfony"})
_WORDS_OF_A_FRAGMENT = 8


def faults(segment: Segment) -> Iterator[str]:
    source, translation = segment.source, segment.translation
    if "loose-space" in segment.details.formats or not source or not translation:
        return
    formats = segment.details.formats
    for place, theirs, ours in (("start", source[0], translation[0]), ("end", source[-1], translation[-1])):
        if message := _fault(place, theirs, ours, "gettext" in formats):
            is_doubtful = place == "end" and ours != "\n" and _may_end_so_by_chance(source, formats)
            yield (Note if is_doubtful else str)(f"at the {place} {message}")


def _may_end_so_by_chance(source: str, formats: frozenset[str]) -> bool:
    """Every block of YAML ends in a line break, and writers leave a space after a sentence."""
    if source.endswith("\n"):
        return bool(formats & _OF_YAML)
    is_a_prompt = source.endswith((": ", "? ", ", "))
    return not is_a_prompt and len(source.split()) > _WORDS_OF_A_FRAGMENT


def _fault(place: str, theirs: str, ours: str, is_gettext: bool) -> str:
    """gettext refuses a line break that only one side has."""
    if theirs == "\n" and ours not in ("\n" if is_gettext else "\r\n"):
        return "is missing: a line break"
    if ours == "\n" and theirs != "\n" and is_gettext:
        return "was added: a line break"
    if theirs in " \t" and not ours.isspace() and not _NEEDS_NO_SPACE[place].match(ours):
        return "is missing"
    return ""
