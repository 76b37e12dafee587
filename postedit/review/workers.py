"""The paper's task: rate a sentence's earlier versions, pick one, and edit it."""

import time
from typing import Any

from configs.errors import UserError
from postedit.reports.pages import marked_text
from postedit.review import store
from postedit.review.inputs import Number, Stars, Text, context_of, refuse_broken
from postedit.review.session import Session
from postedit.review.store import Database, Row

ROUNDS = 4
# For this long, nobody else is given a sentence that a worker has. A later submission still counts.
_HELD_SECONDS = 15 * 60


class Worker:
    """Nothing that is sent to a worker holds a name or a model's score."""

    def __init__(self, session: Session, name: str) -> None:
        self._store, self._name = session.store, name

    def task(self) -> dict[str, Any]:
        """Returns the worker's open task, or else a new one. Its time starts now."""
        with self._store.transaction() as database:
            query = "SELECT count(*) FROM tasks WHERE worker = ? AND state = 'done'"
            [done] = database.execute(query, [self._name]).fetchone()
            if not (task := self._resumed(database) or self._new(database)):
                return {"done": done, "task": None}
            segment = store.segment_of(store.sentence(database, task["sentence"]))
            versions = [
                {
                    "id": version["id"],
                    "text": marked_text(version["text"], []),
                    "is_own": self._is_own(version),
                }
                for version in store.versions(database, task["sentence"])
                if version["text"].strip()
            ]
        shown = {"id": task["id"], "source": marked_text(segment.source, []), "versions": versions}
        return {"done": done, "task": shown | context_of(segment)}

    def submit(self, task: Number, ratings: dict[Number, Stars], parent: Number | None, text: Text) -> None:
        """Sending a task again, as a page does when no answer came, changes nothing."""
        with self._store.transaction() as database:
            own = self._own(database, task)
            if own["state"] == "done":
                return
            if own["state"] == "skipped":
                raise UserError("Not saved: you skipped this sentence in another window.")
            versions = {version["id"]: version for version in store.versions(database, own["sentence"])}
            if not ratings.keys() <= versions.keys() or (parent is not None and parent not in versions):
                raise UserError("Not saved: that is no version of this sentence.")
            if any(self._is_own(versions[number]) for number in ratings):
                raise UserError("Not saved: nobody rates their own version.")
            refuse_broken(store.segment_of(store.sentence(database, own["sentence"])), text)
            rows = [(number, self._name, stars) for number, stars in ratings.items()]
            database.executemany("INSERT INTO ratings VALUES (?, ?, ?)", rows)
            columns = {
                "parent": parent,
                "worker": self._name,
                "seconds": max(time.time() - own["started"], 0),
            }
            store.add_version(database, own["sentence"], text, "worker", **columns)
            database.execute("UPDATE tasks SET state = 'done' WHERE id = ?", [task])

    def skip(self, task: Number) -> None:
        with self._store.transaction() as database:
            if (own := self._own(database, task))["state"] == "open":
                database.execute("UPDATE tasks SET state = 'skipped' WHERE id = ?", [task])
                database.execute("UPDATE sentences SET rounds = rounds - 1 WHERE id = ?", [own["sentence"]])

    def _is_own(self, version: Row) -> bool:
        return version["worker"] == self._name

    def _own(self, database: Database, task: int) -> Row:
        query = "SELECT * FROM tasks WHERE id = ? AND worker = ?"
        if not (found := database.execute(query, [task, self._name]).fetchone()):
            raise UserError("That is no task of yours. Reload the page.")
        return found

    def _resumed(self, database: Database) -> Row | None:
        query = "UPDATE tasks SET started = ? WHERE worker = ? AND state = 'open' RETURNING *"
        return next(iter(database.execute(query, [time.time(), self._name]).fetchall()), None)

    def _new(self, database: Database) -> Row | None:
        query = f"""
            SELECT id FROM sentences s WHERE listed AND state = 'open' AND rounds < {ROUNDS} AND NOT EXISTS (
                SELECT 1 FROM tasks t
                WHERE t.sentence = s.id AND (worker = ? OR t.state = 'open' AND started > ?)
            ) ORDER BY priority DESC, id LIMIT 1"""
        now = time.time()
        if not (found := database.execute(query, [self._name, now - _HELD_SECONDS]).fetchone()):
            return None
        database.execute("UPDATE sentences SET rounds = rounds + 1 WHERE id = ?", [found["id"]])
        query = "INSERT INTO tasks (sentence, worker, started) VALUES (?, ?, ?) RETURNING *"
        return database.execute(query, [found["id"], self._name, now]).fetchall()[0]
