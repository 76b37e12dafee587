"""A pattern for dates, such as `MMMM yyyy`, whose letters were translated."""

import re
from collections.abc import Iterator

from corpora.checks.rule import Note
from corpora.segments import Segment

_LITERAL = re.compile(r"'[^']*'|\[[^\[\]]*\]")
_PATTERN = re.compile(r"(?:[^A-Za-z]|y{1,4}|Y{1,4}|M{1,5}|L{3,4}|d{1,4}|D{1,2}o?|[Hhms]{1,2}|[EaAzZS])++")
# A form that asks for a date shows "dd/mm/yyyy" or "YYYY-MM-DD", which is translated. These are not.
_FOR_A_PROGRAM = re.compile(r"MMM|LLL|EEE|[Hh]:mm|(?=.*yy)(?=.*M)(?=.*d)")
_FOR_PEOPLE = re.compile(r"(?i)hint|placeholder|example|label")
_FIELDS = {"year": "yYu", "month": "ML", "day": "dD", "hour": "HhkKj", "minute": "m"}
# Java's and Android's formatters throw on any other letter outside quotation marks.
_UNKNOWN_TO_JAVA = re.compile(r"[fijlnoprtCIJPRT]")
_LONGEST = 40


def faults(segment: Segment) -> Iterator[str]:
    if len(segment.source) > _LONGEST or not _FOR_A_PROGRAM.search(segment.source[:_LONGEST]):
        return
    source, translation = (_LITERAL.sub("", text) for text in (segment.source, segment.translation))
    if not _PATTERN.fullmatch(source) or not source.isascii():
        return
    # "hh:mm" alone is as often a hint as a pattern.
    is_doubtful = _FOR_PEOPLE.search(f"{segment.id} {segment.details.note}") or not re.search("[ME]", source)
    level = Note if is_doubtful else str
    for field, letters in _FIELDS.items():
        if (wanted := re.search(f"[{letters}]+", source)) and not set(letters) & set(translation):
            yield level(f"the pattern has lost its {field}, {wanted[0]}; its letters are never translated")
            return
    if "android" in segment.details.formats and (letter := _UNKNOWN_TO_JAVA.search(translation)):
        yield level(f"{letter[0]} is no letter of a pattern; put words in single quotation marks")
