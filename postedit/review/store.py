"""The SQLite file that holds a review. What a transaction has committed is on the disk."""

import contextlib
import json
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import filelock
import pandas as pd

from configs.errors import UserError
from configs.limits import MAX_VERSIONS
from corpora.files import check_writable
from corpora.ranking.rules import wording
from corpora.segments import Details, Plural, Segment
from corpora.tables import review_store
from postedit.review import schema

Database = sqlite3.Connection
Row = sqlite3.Row


class Store:
    """One process has a store open at a time, and its threads take turns."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != review_store.ENDING:
            raise UserError(f"{path}: a store's name must end in {review_store.ENDING}.")
        check_writable(path)
        self.path, self._turn = path, threading.RLock()
        self._lock = filelock.FileLock(path.with_name(f".{path.name}.lock"), thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except filelock.Timeout:
            raise UserError(f"{path}: another postedit review has it open. Stop that one.") from None
        os.close(os.open(path, os.O_CREAT, 0o600))
        self._database = sqlite3.connect(path, timeout=60, check_same_thread=False, isolation_level=None)
        self._database.row_factory = Row
        self._database.create_function("wording", 1, wording, deterministic=True)
        with review_store.refusing(path):
            self._database.execute("PRAGMA synchronous = FULL")
            schema.prepare(self._database, path)
            self._database.execute("PRAGMA foreign_keys = ON")

    @contextlib.contextmanager
    def transaction(self) -> Iterator[Database]:
        with self._turn, review_store.refusing(self.path), self._database:
            self._database.execute("BEGIN")
            yield self._database

    def name_of(self, file: Path) -> str:
        return Path(os.path.relpath(file.resolve(), self.path.resolve().parent)).as_posix()

    def file(self, name: str) -> Path:
        return Path(os.path.normpath(self.path.resolve().parent / name))

    def close(self) -> None:
        with self._turn:
            self._database.close()
        self._lock.release()


def sentence(database: Database, number: int) -> Row:
    """Returns a sentence's row, with the `translation` that its file holds."""
    query = (
        "SELECT s.*, v.text AS translation FROM sentences s JOIN versions v ON v.id = current WHERE s.id = ?"
    )
    if not (row := database.execute(query, [number]).fetchone()):
        raise UserError("There is no such sentence. Reload the page.")
    return row


def version(database: Database, number: int) -> Row:
    return database.execute("SELECT * FROM versions WHERE id = ?", [number]).fetchone()


def versions(database: Database, sentence: int) -> list[Row]:
    return database.execute("SELECT * FROM versions WHERE sentence = ? ORDER BY id", [sentence]).fetchall()


def trails_of(database: Database, sentences: Sequence[int]) -> pd.DataFrame:
    query = f"SELECT * FROM trails WHERE sentence_id IN ({', '.join('?' * len(sentences))})"
    return review_store.as_frame(database.execute(query, sentences))


def add_version(database: Database, sentence: int, text: str, origin: str, **columns: Any) -> int:
    [earlier] = database.execute("SELECT count(*) FROM versions WHERE sentence = ?", [sentence]).fetchone()
    if earlier >= MAX_VERSIONS:
        raise UserError(f"This sentence has reached the limit of {MAX_VERSIONS:,} versions.")
    if earlier:
        note_change(database, sentence)
    values = {"sentence": sentence, "text": text, "origin": origin, "worker": "", **columns}
    query = f"INSERT INTO versions ({', '.join(values)}) VALUES ({', '.join('?' * len(values))}) RETURNING id"
    return database.execute(query, list(values.values())).fetchall()[0][0]


def note_change(database: Database, sentence: int) -> None:
    """Has the ranker look at a sentence again."""
    database.execute("UPDATE sentences SET changes = changes + 1 WHERE id = ?", [sentence])


def spelled_details(details: Details) -> str:
    return json.dumps(details._asdict(), default=sorted)


def segment_of(row: Row, text: str | None = None) -> Segment:
    """Returns a `sentence` as a segment, with its own translation or with `text`."""
    known = json.loads(row["details"])
    known |= {name: frozenset(known[name]) for name in ("formats", "movable_codes")}
    if known["plural"]:
        fields: list[Any] = [tuple(one) if isinstance(one, list) else one for one in known["plural"]]
        known["plural"] = Plural(*fields)
    if text is None:
        return Segment(row["unit"], row["source"], row["translation"], details=Details(**known))
    details = Details(**known)._replace(fuzzy=False)
    if details.plural:
        details = details._replace(plural=details.plural._replace(absent=False))
    return Segment(row["unit"], row["source"], text, details=details)
