"""Makes a typed text fit its string, and says what speaks against it."""

import dataclasses
import re
import unicodedata

from corpora import checks
from corpora.checks.gravity import Fatal, Risk
from corpora.checks.rule import Note
from corpora.corrections.matching import folded, holds
from corpora.corrections.records import Cause, Refusal
from corpora.segments import Segment

# Control characters but tab and line feed, halves of surrogate pairs, and what a failed decoding leaves.
_NOT_TEXT = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffd-\uffff]")
_PLACEHOLDER = checks.StringRules([checks.RULES["placeholder"]])


def fitted(segment: Segment, text: str) -> str:
    """Spreadsheets change line ends, hide the white space at a cell's ends, and may decompose accents."""
    known = segment.source + segment.translation
    if "\r" not in known:
        text = text.replace("\r\n", "\n")
    if unicodedata.is_normalized("NFD", text) and unicodedata.is_normalized("NFC", known):
        text = unicodedata.normalize("NFC", text)
    if not holds(segment, [text]) or "gettext" in segment.details.formats:
        is_strict = "gettext" in segment.details.formats
        text = _with_end(text, segment.source, segment.translation, is_strict)
        text = _with_end(text[::-1], segment.source[::-1], segment.translation[::-1], is_strict)[::-1]
    return segment.translation if folded(text) == folded(segment.translation) else text


def _with_end(text: str, source: str, translation: str, is_strict: bool) -> str:
    """If `is_strict`, the text must end in a line break exactly if its source does."""
    if not source.endswith(("\n", "\r")) and (is_strict or not translation.endswith(("\n", "\r"))):
        text = text.rstrip("\r\n")
    if is_strict and source.endswith("\n"):
        return text if text.endswith("\n") else text + source[len(source.rstrip("\r\n")) :]
    if text[-1:].isspace() or not source[-1:].isspace():
        return text
    like = translation if translation.strip() else source
    end = like[len(like.rstrip()) :]
    return text + (end.rstrip("\r\n") if is_strict else end)


def faults(segment: Segment, text: str) -> list[checks.Fault]:
    """Returns the faults for which a correction is refused, unless it overrules them."""
    found = _PLACEHOLDER.faults(dataclasses.replace(segment, translation=text))
    return [
        fault for fault in found if isinstance(fault.message, Risk) or not isinstance(fault.message, Note)
    ]


def objection(segment: Segment, text: str, overrules: bool = False) -> Refusal | None:
    """Judges a fitted text by its string alone. Whether the file can hold it shows in writing."""
    corrected = dataclasses.replace(segment, translation=text)
    if not text.strip() or checks.empty.is_empty(corrected):
        return Refusal(Cause.TEXT, "it is empty")
    for sign in _NOT_TEXT.findall(text):
        if sign not in segment.source and sign not in segment.translation:
            kind = "the control character" if unicodedata.category(sign) == "Cc" else "the broken character"
            return Refusal(Cause.TEXT, f"it holds {kind} U+{ord(sign):04X}")
    found = faults(segment, text)
    if not found:
        return None
    message = "; ".join(fault.text for fault in found)
    if any(isinstance(fault.message, Fatal) for fault in found):
        return Refusal(Cause.TEXT, message)
    return None if overrules else Refusal(Cause.RULE, message)
