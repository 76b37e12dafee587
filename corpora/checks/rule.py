"""What a rule is, and what it gives."""

import enum
import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from corpora.checks.terms import Terms
from corpora.segments import Catalogue, Segment


class Scope(enum.Enum):
    """What a rule's check is given, and what it yields."""

    # A segment, once for each text that its choices can give; messages.
    TEXT = "text"
    # A segment; messages.
    STRING = "string"
    # A catalogue; pairs of a segment and a message.
    FILE = "file"
    # A sequence of catalogues; triples of a path, a segment and a message.
    PROJECT = "project"


class Level(enum.Enum):
    ERROR = "error"
    NOTE = "note"
    # A note on a string that users do not see yet, which therefore gets no other finding.
    UNFINISHED = "unfinished"


class Rule(NamedTuple):
    name: str
    # What a finding says when it has no message of its own.
    description: str
    level: Level
    scope: Scope
    # None where a model decides.
    check: Callable[..., Iterable[Any]] | None
    # Whether the check takes the project's `Terms` as its second argument.
    takes_terms: bool = False
    # Given a catalogue, returns what tells whether the rest of it excuses a string, which then gets a note.
    excuse: Callable[[Catalogue], Callable[[Segment], bool]] | None = None

    def bound(self, terms: Terms) -> Callable[[Any], Iterable[Any]]:
        """Returns the check, as a function of what its scope names alone."""
        assert self.check
        return functools.partial(self.check, terms=terms) if self.takes_terms else self.check


class Note(str):
    """The message of a fault that is doubtful or slight, under a rule whose other faults are errors."""


class Fault(NamedTuple):
    rule: str
    # It reads on from the rule's name, and may be empty.
    message: str

    @property
    def text(self) -> str:
        return f"{self.rule} {self.message}".strip()
