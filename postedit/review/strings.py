"""A string's states, and every change of them.

No code sets a state. A change records facts: what the file holds, what the rules find and what the editor
decided. `Strings.assess` then derives the state from them, by `state_of`.
"""

import json
from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from corpora.checks import RULES
from corpora.checks.rule import Level
from corpora.segments import Segment
from postedit.review import store
from postedit.review.accepting import Acceptance, Fault, failing
from postedit.review.store import Database, Row

State = Literal["open", "edited", "conflict", "written", "correct"]
# The queue goes by error_probability. A failed check adds 1 to it, and an unfinished string comes last.
_FAILED, _UNFINISHED = 1, -1


class Decision(NamedTuple):
    """What the editor said of a string. The numbers are versions."""

    decision: Literal["edit", "written", "correct"] | None = None
    # The text that was found right, and the file's text which it mends. The two are training data.
    accepted: int | None = None
    judged: int | None = None
    # What the file held when an edit was made. The edit is written over no other text.
    basis: int | None = None
    # The rules, between spaces, whose findings and notes were accepted in calling it correct.
    vouched: str = ""


def decision_of(row: Row) -> Decision:
    return Decision(*(row[name] for name in Decision._fields))


def faults_of(row: Row) -> list[Fault]:
    """Returns all that was found in a string's current version, the accepted findings too."""
    verdict = json.loads(row["verdict"] or "{}")
    return [*json.loads(row["faults"]), *json.loads(row["project_faults"]), *verdict.get("faults", ())]


def state_of(row: Row, outstanding: Collection[Fault], is_own: bool) -> State:
    """`outstanding` are the findings that the baseline lacks. `is_own` is whether an edit was made here."""
    if row["decision"] == "edit":
        is_writable = row["listed"] and is_own and row["current"] in (row["basis"], row["accepted"])
        return "edited" if is_writable else "conflict"
    decision = row["decision"] if row["accepted"] == row["current"] else None
    is_doubted = any(not one["is_note"] or one["rule"] in row["vouched"].split() for one in outstanding)
    if not is_doubted and (decision == "correct" or failing(faults_of(row))):
        return "correct"
    return "written" if decision == "written" else "open"


class Strings:
    """The strings of a store, within one transaction."""

    def __init__(self, database: Database, baseline: Acceptance) -> None:
        self.database, self.baseline = database, baseline

    def __getitem__(self, number: int) -> Row:
        return store.sentence(self.database, number)

    def assess(self, number: int) -> None:
        row = self[number]
        if _has_landed(row):
            self._set(number, decision="written")
            self._forget_history(number)
            row = self[number]
        found = faults_of(row)
        accepted = self.baseline.accepted(row, found)
        outstanding = [fault for fault in found if fault not in accepted]
        is_own = bool(row["accepted"]) and store.version(self.database, row["accepted"])["sentence"] == number
        state = state_of(row, outstanding, is_own)
        priority = _priority(json.loads(row["verdict"] or "{}"), outstanding)
        self._set(number, state=state, findings=json.dumps(outstanding), priority=priority)

    # What the files say.

    def enlist(self, file: str, segment: Segment, repeat: int) -> int:
        """Returns the number of a string that its file holds. `hold` must follow."""
        query = """
            INSERT INTO sentences (file, unit, source, repeat, language, details) VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET listed = 1, language = excluded.language, details = excluded.details
            RETURNING id"""
        details = segment.details
        values = [file, segment.id, segment.source, repeat, details.language, store.spelled_details(details)]
        return self.database.execute(query, values).fetchall()[0][0]

    def version_in_file(self, number: int, text: str) -> int:
        """Returns the version for a text that the file holds. One that someone else put there is new."""
        row = self.database.execute("SELECT * FROM sentences WHERE id = ?", [number]).fetchone()
        texts = {version["id"]: version["text"] for version in store.versions(self.database, number)}
        for known in (row["current"], row["accepted"], row["basis"]):
            if texts.get(known) == text:
                return known
        return store.add_version(self.database, number, text, "file", parent=row["current"])

    def hold(self, number: int, version: int, segment: Segment, faults: list[Fault]) -> None:
        """Records what a file holds, as it has just been read."""
        row = self.database.execute("SELECT * FROM sentences WHERE id = ?", [number]).fetchone()
        if row["current"] != version:
            self._forget_history(number)
            self._set(number, current=version, project_faults="[]")
        if row["current"] != version or json.loads(row["faults"]) != faults:
            self._set(number, faults=json.dumps(faults), verdict=None, is_scored=0)
        self.assess(number)

    def unlist(self, file: str, but: Collection[int] = ()) -> None:
        query = "SELECT id, decision FROM sentences WHERE listed AND file = ?"
        for row in self.database.execute(query, [file]).fetchall():
            if row["id"] not in but:
                self._set(row["id"], listed=0)
                if row["decision"] == "edit":
                    self.assess(row["id"])

    def rename(self, file: str, new_name: str) -> None:
        self.database.execute("UPDATE sentences SET file = ? WHERE file = ?", [new_name, file])

    def hand_over(self, number: int, successor: int) -> None:
        """Moves an edit whose string is gone to the string that took its place, for the editor to settle."""
        edit = decision_of(self[number])
        self.decide(number, edit._replace(decision=None))
        is_back = store.version(self.database, self[number]["accepted"])["sentence"] == successor
        self.decide(successor, edit._replace(judged=edit.basis if is_back else None))
        for one in (number, successor):
            self._forget_history(one)

    # What the rules and the tagger say.

    def set_project_faults(self, number: int, faults: list[Fault]) -> None:
        self._set(number, project_faults=json.dumps(faults))
        self.assess(number)

    def set_verdict(self, number: int, verdict: dict[str, Any] | None) -> None:
        self._set(number, verdict=verdict and json.dumps(verdict), is_scored=1)
        self.assess(number)

    def forget_judgements(self) -> None:
        """A new start may have another model and other rules."""
        self.database.execute("UPDATE sentences SET verdict = NULL, is_scored = 0, project_faults = '[]'")

    # What the editor says.

    def reword(self, number: int, text: str) -> None:
        """Gives an edit the text that it got in being written, which may differ in line ends."""
        row = self[number]
        edit = store.version(self.database, row["accepted"])
        if text != edit["text"]:
            added = store.add_version(
                self.database, number, text, "editor", parent=edit["id"], worker=edit["worker"]
            )
            self.decide(number, decision_of(row)._replace(accepted=added))

    def decide(self, number: int, decision: Decision) -> None:
        revision = self[number]["revision"] + 1
        self._set(number, revision=revision, **decision._asdict())
        self.assess(number)

    def _forget_history(self, number: int) -> None:
        """The steps were taken on a string that is no longer so."""
        self.database.execute("DELETE FROM steps WHERE sentence = ?", [number])

    def _set(self, number: int, **columns: Any) -> None:
        assignments = ", ".join(f"{name} = ?" for name in columns)
        self.database.execute(f"UPDATE sentences SET {assignments} WHERE id = ?", [*columns.values(), number])


def _has_landed(row: Row) -> bool:
    """Nothing else makes an edit written: its text has been read back from the file, and is in use there."""
    is_in_file = row["decision"] == "edit" and row["listed"] and row["accepted"] == row["current"]
    return bool(is_in_file) and not store.segment_of(row).details.fuzzy


def _priority(verdict: dict[str, Any], outstanding: Collection[Fault]) -> float:
    is_accepted = any(fault not in outstanding for fault in verdict.get("faults", ()))
    chance = 0 if is_accepted else verdict.get("probability", 0)
    if any(fault["rule"] != "meaning" for fault in failing(outstanding)):
        return _FAILED + chance
    is_unfinished = any(RULES[fault["rule"]].level is Level.UNFINISHED for fault in outstanding)
    return _UNFINISHED if is_unfinished else chance
