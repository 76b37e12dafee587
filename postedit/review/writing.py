"""Writes the editor's accepted texts into their files, by the code of `postedit apply`."""

import hashlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from configs.errors import UserError
from corpora import localisation
from corpora.corrections.correcting import Correction, Outcome, corrected
from corpora.files import replacing
from postedit.reports import pages
from postedit.review import store
from postedit.review.inputs import Text
from postedit.review.session import Session, save_findings
from postedit.review.store import Database


class _Plan(NamedTuple):
    file: str
    corrections: list[Correction]
    outcome: Outcome
    # Of the file as it is, and as it would be.
    digest: str


class Writer:
    def __init__(self, session: Session, name: str) -> None:
        self._session = session

    def changes(self) -> list[dict[str, Any]]:
        """Returns for each file what would be written, and what would not."""
        with self._session.store.transaction() as database:
            return list(map(_shown, self._plans(database)))

    def write(self, digests: dict[Text, Text]) -> list[str]:
        """Writes each file that is still as `changes` showed it, and returns a message for each other one."""
        problems = []
        with self._session.store.transaction() as database:
            for plan in self._plans(database):
                path = self._session.store.file(plan.file)
                if not plan.digest:
                    continue
                if not digests.get(plan.file) == plan.digest == _digest(_read(path), plan.outcome):
                    problems.append(f"{plan.file} was not written: it has changed since. Look at it again.")
                    continue
                try:
                    if plan.outcome.applied:
                        with replacing(path) as scratch:
                            scratch.write_bytes(plan.outcome.content)
                except OSError as error:
                    problems.append(f"{plan.file} was not written: {error.strerror}.")
                else:
                    self._record(database, path, plan)
        return problems

    def _plans(self, database: Database) -> Iterator[_Plan]:
        query = """
            SELECT s.id, file, unit, source, held.text AS held, new.text AS new FROM sentences s
            JOIN versions held ON held.id = current JOIN versions new ON new.id = accepted
            WHERE listed AND state = 'edited' ORDER BY file, s.id"""
        for file, rows in itertools.groupby(database.execute(query).fetchall(), lambda row: row["file"]):
            corrections = [
                Correction(str(r["id"]), r["unit"], r["source"], [r["held"]], r["new"]) for r in rows
            ]
            path = self._session.store.file(file)
            try:
                if not localisation.format_of(path):
                    raise UserError("a table is never changed; postedit import writes the store as a new one")
                before = path.read_bytes()
                outcome = corrected(path, self._session.project.reading, corrections)
                yield _Plan(file, corrections, outcome, _digest(before, outcome))
            except (UserError, OSError) as error:
                yield _Plan(
                    file, corrections, Outcome(b"", [], [(one, str(error)) for one in corrections]), ""
                )

    def _record(self, database: Database, path: Path, plan: _Plan) -> None:
        """A correction that is neither applied nor refused is in the file already."""
        refused = {correction.place for correction, _ in plan.outcome.refused}
        written = {
            one.place: one.text for one in (*plan.corrections, *(one for _, one in plan.outcome.applied))
        }
        for place in written.keys() - refused:
            row = store.sentence(database, int(place))
            segment = store.segment_of(row, written[place])
            database.execute("UPDATE versions SET text = ? WHERE id = ?", [written[place], row["accepted"]])
            database.execute(
                "UPDATE sentences SET state = 'written', current = accepted, details = ? WHERE id = ?",
                [store.spelled_details(segment.details), row["id"]],
            )
            database.execute("DELETE FROM decisions WHERE sentence = ?", [row["id"]])
            save_findings(database, row["id"], self._session.findings(path, segment))


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _digest(before: bytes, outcome: Outcome) -> str:
    parts = [hashlib.sha256(content).hexdigest() for content in (before, outcome.content)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _shown(plan: _Plan) -> dict[str, Any]:
    reasons = {correction.place: reason for correction, reason in plan.outcome.refused}
    rows = [
        {
            "source": pages.marked_text(correction.source, []),
            "change": pages.changed_text(correction.seen[0], correction.text),
            "refusal": reasons.get(correction.place, ""),
        }
        for correction in plan.corrections
    ]
    return {"file": plan.file, "digest": plan.digest, "rows": rows}
