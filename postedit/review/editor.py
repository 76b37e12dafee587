"""The editor's queue and decisions."""

import json
from typing import Annotated, Any, Literal

import pydantic

from configs.errors import UserError
from corpora.segments import Segment
from postedit.checking.baseline import ANY_RULE, Baseline
from postedit.checking.findings import RULES
from postedit.reports import marks, pages
from postedit.review import store
from postedit.review.inputs import PAGE, Number, Text, context_of, refuse_broken
from postedit.review.session import Session, as_rows, spans_of
from postedit.review.store import Database, Row

State = Literal["open", "edited", "written", "correct"]
Priority = Annotated[float, pydantic.Field(allow_inf_nan=False)]


class Editor:
    def __init__(self, session: Session, name: str) -> None:
        self._session, self._name = session, name

    def status(self) -> dict[str, Any]:
        session = self._session
        with session.store.transaction() as database:
            states = database.execute("SELECT state, count(*) FROM sentences WHERE listed GROUP BY state")
            counts = dict(map(tuple, states))
            [unscored] = database.execute(
                "SELECT count(*) FROM sentences WHERE listed AND NOT is_scored"
            ).fetchone()
        return {
            "activity": session.activity,
            "problems": session.problems,
            "states": counts,
            "unscored": unscored,
        }

    def filters(self) -> dict[str, list[str]]:
        with self._session.store.transaction() as database:
            return {"rule": list(RULES)} | {
                column: [
                    value
                    for (value,) in database.execute(
                        f"SELECT DISTINCT {column} FROM sentences WHERE listed ORDER BY 1"
                    )
                    if value
                ]
                for column in ("file", "language")
            }

    def queue(
        self,
        state: State = "open",
        file: Text = "",
        language: Text = "",
        rule: Text = "",
        after: tuple[Priority, Number] | None = None,
    ) -> dict[str, Any]:
        """Returns a page of strings, the likeliest errors first. `after` is that of the page before."""
        conditions = {
            "state = ?": state,
            "file = ?": file,
            "language = ?": language,
            "findings != '[]' AND ? IN (SELECT json_extract(value, '$.rule') FROM json_each(findings))": rule,
        }
        chosen = {condition: value for condition, value in conditions.items() if value}
        query = f"SELECT id, priority FROM sentences WHERE listed AND {' AND '.join(chosen)}"
        priority, number = after or (float("inf"), 0)
        with self._session.store.transaction() as database:
            # An index can seek to either of these, but not to both at once.
            tied = database.execute(
                f"{query} AND priority = ? AND id > ? ORDER BY id LIMIT {PAGE}",
                [*chosen.values(), priority, number],
            ).fetchall()
            lower = database.execute(
                f"{query} AND priority < ? ORDER BY priority DESC, id LIMIT {PAGE}",
                [*chosen.values(), priority],
            ).fetchall()
            found = (tied + lower)[:PAGE]
            rows = [self._shown(database, row["id"]) for row in found]
        return {
            "rows": rows,
            "after": [found[-1]["priority"], found[-1]["id"]] if len(found) == PAGE else None,
        }

    def rows(
        self, sentences: Annotated[list[Number], pydantic.Field(max_length=PAGE)]
    ) -> list[dict[str, Any]]:
        with self._session.store.transaction() as database:
            return [self._shown(database, number) for number in sentences]

    def check(self, sentence: Number, text: Text) -> list[dict[str, Any]]:
        """Returns what the plain checks say of a text that is not saved yet."""
        return as_rows(
            self._session.project.rules.plain_findings(self._session.store.path, self._draft(sentence, text))
        )

    def score(self, sentence: Number, text: Text) -> dict[str, Any] | None:
        [verdict] = self._session.verdicts([segment := self._draft(sentence, text)])
        return verdict and _marked(segment, spans_of(verdict)) | {"is_wrong": not verdict.is_note}

    def save(
        self,
        sentence: Number,
        text: Text,
        parent: Number,
        seconds: Annotated[float, pydantic.Field(ge=0, le=1e6)],
    ) -> dict[str, Any]:
        """Accepts `text`, which is an edit of the version `parent`, or that version itself."""
        with self._session.store.transaction() as database:
            row = store.sentence(database, sentence)
            texts = {version["id"]: version["text"] for version in store.versions(database, sentence)}
            if parent not in texts:
                raise UserError("That version is gone. Reload the page.")
            segment = store.segment_of(row)
            if text == segment.translation and not segment.details.fuzzy:
                return self._confirm(database, row)
            refuse_broken(segment, text)
            added = None
            if text != texts[parent]:
                columns = {"parent": parent, "worker": self._name, "seconds": seconds}
                added = store.add_version(database, sentence, text, "editor", **columns)
            return self._decide(database, row, "edited", added or parent, added)

    def confirm(self, sentence: Number) -> dict[str, Any]:
        """Marks the text that the file holds as correct."""
        with self._session.store.transaction() as database:
            return self._confirm(database, store.sentence(database, sentence))

    def undo(self) -> dict[str, Any]:
        with self._session.store.transaction() as database:
            if not (last := database.execute("SELECT * FROM decisions ORDER BY id DESC LIMIT 1").fetchone()):
                raise UserError("There is nothing to undo.")
            database.execute("DELETE FROM decisions WHERE id = ?", [last["id"]])
            row = store.sentence(database, last["sentence"])
            self._set(database, row, last["state"], last["judged"], last["accepted"])
            # A version stays if a worker or the expert may have seen it.
            query = """
                DELETE FROM versions WHERE id = :added AND rank IS NULL
                AND NOT EXISTS (SELECT 1 FROM versions WHERE sentence = :sentence AND parent = :added)
                AND NOT EXISTS (SELECT 1 FROM ratings WHERE version = :added)
                AND NOT EXISTS (SELECT 1 FROM tasks WHERE sentence = :sentence AND state = 'open')"""
            if database.execute(query, dict(last)).rowcount:
                store.note_change(database, row["id"])
            return self._shown(database, row["id"])

    def _draft(self, sentence: int, text: str) -> Segment:
        with self._session.store.transaction() as database:
            return store.segment_of(store.sentence(database, sentence), text)

    def _confirm(self, database: Database, row: Row) -> dict[str, Any]:
        if not row["translation"].strip():
            raise UserError("This string has no translation yet. Write one.")
        # The platform passes over a fuzzy string until its flag is taken off in the file.
        if (segment := store.segment_of(row)).details.fuzzy:
            refuse_broken(segment, segment.translation)
            return self._decide(database, row, "edited", row["current"])
        return self._decide(database, row, "correct", row["current"])

    def _decide(
        self, database: Database, row: Row, state: State, accepted: int, added: int | None = None
    ) -> dict[str, Any]:
        before = [row[name] for name in ("id", "state", "judged", "accepted")]
        database.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?)", [*before, added])
        # Once a correction is in the file, later ones still mend the text that it replaced.
        judged = row["current"] if row["state"] == "open" else row["judged"]
        self._set(database, row, state, judged, accepted)
        return self._shown(database, row["id"])

    def _set(
        self, database: Database, row: Row, state: str, judged: int | None, accepted: int | None
    ) -> None:
        query = "UPDATE sentences SET state = ?, judged = ?, accepted = ? WHERE id = ?"
        database.execute(query, [state, judged, accepted, row["id"]])
        if (state == "correct") != (row["state"] == "correct"):
            # It is read anew, since `postedit check` may have written it meanwhile.
            baseline = Baseline(self._session.project.baseline.path)
            entry = baseline.entry(self._session.store.file(row["file"]), store.segment_of(row), ANY_RULE)
            baseline.update(entry.__eq__, [entry] if state == "correct" else [])

    def _shown(self, database: Database, sentence: int) -> dict[str, Any]:
        row = store.sentence(database, sentence)
        segment, versions = store.segment_of(row), store.versions(database, sentence)
        start = next(
            v for v in versions if v["id"] == row["accepted" if row["state"] == "edited" else "current"]
        )
        best_first = sorted(versions, key=lambda version: version["predicted_rank"] or len(versions))
        others = {
            v["text"]: v
            for v in reversed(best_first)
            if v["text"] not in (segment.translation, start["text"])
        }
        glossary = self._session.project.rules.terms.glossary
        terms = glossary.terms_of(segment) if glossary else []
        return {
            **context_of(segment),
            **_marked(segment, json.loads(row["verdict"] or "{}")),
            "id": sentence,
            "place": f"{row['file']}:{segment.details.line}" if segment.details.line else row["file"],
            "unit": marks.short_id(segment),
            "state": row["state"],
            "findings": json.loads(row["findings"]),
            "terms": [
                {"source": term.source, "translation": term.translation, "is_forbidden": term.forbidden}
                for term in terms
                if term.source
            ],
            "start": _version(start),
            "suggestions": [
                _version(version) for version in best_first if others.get(version["text"]) is version
            ],
        }


def _version(row: Row) -> dict[str, Any]:
    text = pages.marked_text(row["text"], [])
    return {"id": row["id"], "text": text, "worker": row["worker"], "is_best": row["predicted_rank"] == 1}


def _marked(segment: Segment, verdict: dict[str, Any]) -> dict[str, Any]:
    return {"probability": verdict.get("probability")} | {
        side: pages.marked_text(getattr(segment, side), marks.span_marks(verdict.get("spans", ()), side))
        for side in ("source", "translation")
    }
