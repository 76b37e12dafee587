"""A correction, and what becomes of it."""

import enum
from collections.abc import Sequence
from typing import NamedTuple

from corpora.checks import Fault
from corpora.segments import Segment


class Correction(NamedTuple):
    # Says in a message where it came from.
    place: str
    id: str
    source: str
    # The translations that the file may hold, for this to be a correction of it.
    seen: Sequence[str]
    text: str
    # A person has said that it is right, whatever the rules find.
    overrules: bool = False
    # It tells apart strings that are alike in all else.
    line: int = 0


class Cause(enum.Enum):
    # The file has no such string, or none that can be told from another.
    GONE = "gone"
    # The string has another translation by now.
    CHANGED = "changed"
    # A rule finds a fault, which `Correction.overrules` would pass.
    RULE = "rule"
    # The file or its platform cannot take this text.
    TEXT = "text"
    # The file cannot be read or written, or changed between the two.
    FILE = "file"


class Refusal(NamedTuple):
    cause: Cause
    message: str


class Result(NamedTuple):
    """Either `refusal` or `after` is set."""

    correction: Correction
    # The string as the file held it, if it was found.
    before: Segment | None = None
    refusal: Refusal | None = None
    # The string as it reads back. Its text may differ from the correction's in line ends and edge spaces.
    after: Segment | None = None
    # False if it is refused, or if the file held this text already.
    changes: bool = False
    overruled: Sequence[Fault] = ()

    def refused(self, cause: Cause, message: str) -> "Result":
        return Result(self.correction, self.before, Refusal(cause, message))
