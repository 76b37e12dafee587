"""What a rule has found in one string of one file."""

from pathlib import Path
from typing import NamedTuple

from corpora.checks import RULES as RULES
from corpora.segments import Segment, Span

# The state of a string that is finished, beside `empty` and `fuzzy`.
CHECKED = "checked"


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
