"""The editor's decisions.

Each names the string as the page showed it: its `revision`, which counts the decisions on it, and its
`basis`, the version that the file held. Sending one again, as when no answer came, changes nothing.
"""

import json
from collections.abc import Sequence
from typing import Annotated, Any

import pydantic

from configs.errors import UserError
from postedit.review import history, store
from postedit.review.accepting import Fault, failing
from postedit.review.inputs import Number, Text
from postedit.review.session import Session
from postedit.review.shown import shown
from postedit.review.store import Row
from postedit.review.strings import Decision, Strings, faults_of

Seconds = Annotated[float, pydantic.Field(ge=0, le=1e6)]
# The decision and the state of a string that is marked as correct, and of a fuzzy one that is.
_CONFIRMED = {("correct", "correct"), ("edit", "edited")}


class ShownFinding(pydantic.BaseModel):
    rule: Text
    message: str


class Editor:
    def __init__(self, session: Session, name: str) -> None:
        self._session, self._name = session, name

    def save(
        self, sentence: Number, revision: Number, basis: Number, text: Text, parent: Number, seconds: Seconds
    ) -> dict[str, Any]:
        """Accepts `text`, an edit of the version `parent`. If the file has moved on, it is a conflict."""
        with self._session.strings() as strings:
            row = strings[sentence]
            texts = {version["id"]: version["text"] for version in store.versions(strings.database, sentence)}
        if basis not in texts:
            raise UserError("Not saved: that is no version of this string. Reload the page.")
        text = self._session.writable(row, text)
        if text == texts[basis]:
            raise UserError(
                "Not saved: the file holds this text. To drop your edit, press Escape and then x."
            )
        with self._session.strings() as strings:
            row = strings[sentence]
            version = self._version(strings, row, text, parent, seconds)
            if (row["decision"], row["accepted"], row["basis"]) != ("edit", version, basis):
                _refuse_outdated(row, revision)
                decision = Decision("edit", version, _judged(row, basis), basis)
                history.take(strings, row, decision, withdraw=_vouched(row))
            return self._answer(strings, sentence)

    def confirm(
        self, sentence: Number, revision: Number, basis: Number, findings: list[ShownFinding]
    ) -> dict[str, Any]:
        """Calls the file's text correct, and accepts the `findings` that the page showed with it."""
        self._session.files.refresh(self._session.row(sentence)["file"])
        row = self._session.row(sentence)
        if not row["translation"].strip():
            raise UserError("This string has no translation yet. Write one.")
        # The platform passes over a fuzzy string until its flag is taken off in the file.
        is_fuzzy = store.segment_of(row).details.fuzzy
        if is_fuzzy:
            self._session.writable(row, row["translation"])
        with self._session.strings() as strings:
            strings.assess(sentence)
            row = strings[sentence]
            if row["current"] != basis or not row["listed"]:
                raise UserError("Not marked: the string has changed in its file. Look at it again.")
            is_done = row["accepted"] == basis and (row["decision"], row["state"]) in _CONFIRMED
            if not is_done:
                _refuse_outdated(row, revision)
                if row["decision"] == "edit":
                    raise UserError("Not marked: you have an edit of this string. To drop it, press x.")
                accept = [] if is_fuzzy else _shown_findings(row, findings)
                decision = Decision(
                    "edit" if is_fuzzy else "correct",
                    accepted=basis,
                    judged=_judged(row, basis),
                    basis=basis,
                    vouched=" ".join(fault["rule"] for fault in accept),
                )
                history.take(strings, row, decision, accept=accept)
            return self._answer(strings, sentence)

    def drop(self, sentence: Number, revision: Number) -> dict[str, Any]:
        """Takes back an edit that waits, or the verdict that a string is correct. The file keeps its text."""
        with self._session.strings() as strings:
            row = strings[sentence]
            if row["state"] in ("edited", "conflict", "correct"):
                _refuse_outdated(row, revision)
                history.take(strings, row, _before(row), withdraw=_vouched(row))
            elif row["revision"] == revision:
                raise UserError("There is nothing to drop any more. Look at the string again.")
            return self._answer(strings, sentence)

    def undo(self, step: Number) -> dict[str, Any]:
        with self._session.strings() as strings:
            return self._answer(strings, history.turn(strings, step, is_undone=True))

    def redo(self, step: Number) -> dict[str, Any]:
        with self._session.strings() as strings:
            return self._answer(strings, history.turn(strings, step, is_undone=False))

    def _version(self, strings: Strings, row: Row, text: str, parent: int, seconds: float) -> int:
        """A text that the string has had before is that version again, so its author keeps the credit."""
        versions = {version["id"]: version for version in store.versions(strings.database, row["id"])}
        for number in (row["current"], parent, row["accepted"], *versions):
            if number in versions and versions[number]["text"] == text:
                return number
        own_parent = parent if parent in versions else row["current"]
        return store.add_version(
            strings.database, row["id"], text, "editor", parent=own_parent, worker=self._name, seconds=seconds
        )

    def _answer(self, strings: Strings, sentence: int) -> dict[str, Any]:
        row = shown(self._session, strings.database, sentence)
        return {"row": row, "steps": history.next_steps(strings.database)}


def _refuse_outdated(row: Row, revision: int) -> None:
    if row["revision"] != revision:
        raise UserError(
            "Not saved: this string was changed meanwhile, perhaps in another tab. Look at it again."
        )


def _shown_findings(row: Row, findings: Sequence[ShownFinding]) -> list[Fault]:
    """Returns those of a string's findings and notes that the page showed, if it showed every finding."""
    on_page = {(finding.rule, finding.message) for finding in findings}
    outstanding = json.loads(row["findings"])
    seen = [fault for fault in outstanding if (fault["rule"], fault["message"]) in on_page]
    if failing(seen) != failing(outstanding):
        raise UserError("Not marked: a new finding has come in. Look at it first.")
    return seen


def _judged(row: Row, basis: int) -> int:
    """Returns the text that a decision mends. After a written correction, it is still the one before that."""
    stands = row["state"] == "edited" or (row["decision"] and row["accepted"] == row["current"])
    return row["judged"] if stands and row["current"] == basis else basis


def _before(row: Row) -> Decision:
    """Returns what is left without the last decision: nothing, or a correction that is written."""
    judged = _judged(row, row["current"])
    return Decision() if judged == row["current"] else Decision("written", row["current"], judged, judged)


def _vouched(row: Row) -> list[Fault]:
    """Returns the findings that count again when a string is no longer called correct."""
    return faults_of(row) if row["state"] == "correct" else []
