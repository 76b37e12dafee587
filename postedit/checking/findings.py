"""A finding, and the rules that make them."""

from pathlib import Path
from typing import NamedTuple

from corpora.segments import Segment, Span

# Each rule, with what a finding says when it has no message of its own.
RULES = {
    "placeholder": "a placeholder or a tag is lost, added, renamed, of another type or out of order",
    "number": "a number is lost, changed or added",
    "address": "a URL or an e-mail address is lost or changed",
    "plural": "a plural form is missing",
    "whitespace": "white space at the start or the end is lost",
    "length": "the translation is too long",
    "untranslated": "the translation is a copy of the source",
    "language": "the translation is in another language",
    "glossary": "a term does not follow the glossary",
    "meaning": "the meaning is likely wrong",
    "consistency": "the same text is translated differently",
    "empty": "not translated yet",
    "fuzzy": "marked fuzzy",
}
# These are notes, unless they are asked for.
NOTES = ("consistency", "empty", "fuzzy")


class Finding(NamedTuple):
    path: Path
    segment: Segment
    rule: str
    message: str
    is_note: bool = False
    # Of the rule `meaning`. The spans count in `judged`, which is one variant of a message that has choices.
    probability: float | None = None
    spans: tuple[Span, ...] = ()
    judged: Segment | None = None

    @property
    def line(self) -> int:
        return self.segment.details.line or 1

    @property
    def shown(self) -> Segment:
        return self.judged or self.segment
