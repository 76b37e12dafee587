"""The baseline, as the app asks it and changes it."""

from collections.abc import Collection, Iterable
from typing import TypedDict

from configs.errors import UserError
from postedit.checking.baseline import Baseline, Entry
from postedit.checking.findings import Finding
from postedit.review import queries, reading, store
from postedit.review.store import Database, Row, Store

# An entry has at least this much of its string's id.
_START_OF_AN_ID = 40


class Fault(TypedDict):
    """A finding or a note, as the store keeps it and a page shows it."""

    rule: str
    message: str
    is_note: bool


def as_faults(findings: Iterable[Finding]) -> list[Fault]:
    return [Fault(rule=one.rule, message=one.message, is_note=one.is_note) for one in findings]


def failing(faults: Iterable[Fault]) -> list[Fault]:
    return [fault for fault in faults if not fault["is_note"]]


class Acceptance:
    """Use it within the store's transactions, so that its threads take turns."""

    def __init__(self, home: Store, baseline: Baseline) -> None:
        self._store, self._baseline = home, baseline
        # Why the baseline cannot be read.
        self.problem = ""
        # The file as `outdated` last saw it.
        self._stamp: reading.Stamp | None = None
        self._entries: set[Entry] = set()
        # The strings that were judged by another content than that. An entry may have come and gone again.
        self._asked: set[int] = set()

    def accepted(self, row: Row, faults: Collection[Fault]) -> list[Fault]:
        """A baseline that cannot be read accepts nothing, and must not keep an edit from being saved."""
        if not faults:
            return []
        if reading.stamp([self._baseline.path]) != self._stamp:
            self._asked.add(row["id"])
        try:
            findings = zip(faults, self._findings(row, faults), strict=True)
            return [fault for fault, finding in findings if self._baseline.accepts(finding)]
        except (UserError, OSError):
            return []

    def change(self, row: Row, accept: Collection[Fault], withdraw: Collection[Fault]) -> None:
        if withdraw:
            self._baseline.withdraw(self._findings(row, withdraw))
        if accept:
            self._baseline.accept(self._findings(row, accept))

    def outdated(self, database: Database) -> list[int]:
        """Returns the strings for which the baseline may answer otherwise than it last did."""
        asked, self._asked = self._asked, set()
        if (stamp := reading.stamp([self._baseline.path])) == self._stamp and not asked:
            return []
        try:
            entries, self.problem = set(self._baseline.entries), ""
        except (UserError, OSError) as error:
            entries, self.problem = set(), str(error)
        ids = {entry.id[:_START_OF_AN_ID] for entry in entries ^ self._entries}
        self._stamp, self._entries = stamp, entries
        rows = queries.with_faults(database)
        return [row["id"] for row in rows if row["id"] in asked or row["unit"][:_START_OF_AN_ID] in ids]

    def _findings(self, row: Row, faults: Collection[Fault]) -> list[Finding]:
        file, segment = self._store.file(row["file"]), store.segment_of(row)
        return [Finding(file, segment, fault["rule"], fault["message"]) for fault in faults]
