"""Writes the editor's edits into their files, by the code of `postedit apply`."""

import itertools
from collections.abc import Sequence
from typing import Any

from corpora.corrections import writing
from corpora.corrections.records import Result
from postedit.reports import marks
from postedit.reports.texts import changed_text, marked_text
from postedit.review import queries, store
from postedit.review.inputs import Text
from postedit.review.session import Session, correction_of
from postedit.review.store import Row


class Writer:
    def __init__(self, session: Session, name: str) -> None:
        self._session = session

    def changes(self) -> dict[str, Any]:
        """Returns for each file what would be written and what would not, and the number of conflicts."""
        files = []
        for file, rows in self._edits().items():
            plan = self._plan(file, rows)
            shown = [_shown(row, result) for row, result in zip(rows, plan.results, strict=True)]
            files.append({"file": file, "digest": plan.digest, "rows": shown})
        with self._session.store.transaction() as database:
            return {"files": files, "conflicts": queries.counts(database)["conflict"]}

    def write(self, digests: dict[Text, Text]) -> dict[str, Any]:
        """Writes each file whose changes are still those that `changes` showed.

        Returns how many edits were then read back from the files, and a message for each file that failed.
        """
        written, problems = 0, []
        edits = self._edits()
        for file, digest in digests.items():
            plan = self._plan(file, edits.get(file, []))
            if plan.digest != digest:
                problems.append(f"{file} was not written: it or your edits have changed since. Look again.")
                continue
            results = writing.write(plan)
            failed = (
                now.refusal for then, now in zip(plan.results, results, strict=True) if not then.refusal
            )
            if refusal := next(filter(None, failed), None):
                problems.append(f"{file} was not written: {refusal.message}.")
            written += self._read_back(file, edits.get(file, []), results)
        return {"written": written, "problems": problems}

    def _edits(self) -> dict[str, list[Row]]:
        """Returns the edits that can be written, by their files as these are now."""
        with self._session.store.transaction() as database:
            files = {row["file"] for row in queries.edits(database)}
        for file in files:
            self._session.files.refresh(file)
        with self._session.store.transaction() as database:
            rows = [row for row in queries.edits(database) if row["state"] == "edited"]
        return {file: list(own) for file, own in itertools.groupby(rows, lambda row: row["file"])}

    def _plan(self, file: str, rows: Sequence[Row]) -> writing.Plan:
        corrections = [correction_of(row, row["text"]) for row in rows]
        return writing.plan(self._session.store.file(file), self._session.project.reading, corrections)

    def _read_back(self, file: str, rows: Sequence[Row], results: Sequence[Result]) -> int:
        with self._session.strings() as strings:
            for row, result in zip(rows, results, strict=True):
                if result.after and strings[row["id"]]["revision"] == row["revision"]:
                    strings.reword(row["id"], result.after.translation)
        self._session.files.refresh(file, always=True)
        with self._session.strings() as strings:
            now = [strings[row["id"]] for row in rows]
        # A form of a plural that stays fuzzy is in the file, and its edit still waits.
        return sum(
            row["decision"] == "written" or (result.changes and row["current"] == row["accepted"])
            for row, result in zip(now, results, strict=True)
        )


def _shown(row: Row, result: Result) -> dict[str, Any]:
    segment = store.segment_of(row)
    details = segment.details
    return {
        "unit": marks.short_id(segment),
        "source": marked_text(row["source"], formats=details.formats),
        "change": changed_text(row["translation"], row["text"], details.formats),
        "is_fuzzy": details.fuzzy,
        "stays_fuzzy": bool(result.after and result.after.details.fuzzy),
        "refusal": result.refusal.message if result.refusal else "",
    }
