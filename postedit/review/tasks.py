"""A worker's tasks and ratings in the store: which sentence comes next, and how long it took."""

import time
from collections.abc import Mapping

from configs.errors import UserError
from postedit.review import store
from postedit.review.people import SPEAKS
from postedit.review.store import Database, Row

ROUNDS = 4
# For this long, nobody else is given a sentence that a worker has. A later submission still counts.
HELD_SECONDS = 15 * 60

# Only what was sent uses up a round.
_IS_FREE = f"""
    s.listed AND s.state = 'open' AND {SPEAKS}
    AND (SELECT count(*) FROM tasks WHERE sentence = s.id AND state = 'done') < {ROUNDS}
    AND NOT EXISTS (
        SELECT 1 FROM tasks
        WHERE sentence = s.id AND iif(worker = :name, state != 'open', state = 'open' AND held_until > :now)
    )"""


def own(database: Database, worker: str, task: int) -> Row:
    query = "SELECT * FROM tasks WHERE id = ? AND worker = ?"
    if not (found := database.execute(query, [task, worker]).fetchone()):
        raise UserError("That is no task of yours. Reload the page.")
    return found


def next_sentence(database: Database, worker: str) -> int | None:
    """Returns the sentence that the worker holds, or else the first free one of the editor's queue."""
    held = f"""
        SELECT s.id FROM tasks t JOIN sentences s ON s.id = t.sentence
        WHERE t.worker = :name AND t.state = 'open' AND t.held_until > :now AND {SPEAKS}"""
    free = f"SELECT s.id FROM sentences s WHERE {_IS_FREE} ORDER BY s.priority DESC, s.id LIMIT 1"
    for query in (held, free):
        if found := database.execute(query, {"name": worker, "now": time.time()}).fetchone():
            return found["id"]
    return None


def take(database: Database, worker: str, sentence: int) -> Row:
    """Returns the worker's task for a sentence, and lets go of any other that they hold.

    The clock starts once. When a worker comes back to a task that they had left, its time is unknown.
    """
    now = time.time()
    values = {"worker": worker, "sentence": sentence, "now": now, "until": now + HELD_SECONDS}
    let_go = """
        UPDATE tasks SET held_until = 0 WHERE worker = :worker AND state = 'open' AND sentence != :sentence"""
    hold = """
        INSERT INTO tasks (sentence, worker, started, held_until) VALUES (:sentence, :worker, :now, :until)
        ON CONFLICT (sentence, worker) DO UPDATE SET
            is_timed = is_timed AND held_until > :now,
            held_until = :until,
            state = iif(state = 'done', 'done', 'open')
        RETURNING *"""
    database.execute(let_go, values)
    return database.execute(hold, values).fetchall()[0]


def seconds_taken(task: Row) -> float | None:
    """Returns None if the worker has been away from the task, or may have been."""
    now = time.time()
    seconds = now - task["started"]
    is_unbroken = task["state"] == "open" and task["is_timed"] and task["held_until"] > now
    return seconds if is_unbroken and 0 <= seconds < HELD_SECONDS else None


def finish(database: Database, task: int) -> None:
    database.execute("UPDATE tasks SET state = 'done' WHERE id = ?", [task])


def skip(database: Database, task: int) -> None:
    query = "UPDATE tasks SET state = 'skipped', held_until = 0 WHERE id = ? AND state = 'open'"
    database.execute(query, [task])


def release(database: Database, worker: str) -> None:
    """Frees the sentence that a worker holds for the others."""
    database.execute("UPDATE tasks SET held_until = 0 WHERE worker = ? AND state = 'open'", [worker])


def ratings_by(database: Database, worker: str, sentence: int) -> dict[int, int]:
    """Returns the stars that a worker gave to each version of a sentence."""
    query = """
        SELECT r.version, r.stars FROM versions v JOIN ratings r ON r.version = v.id
        WHERE v.sentence = ? AND r.worker = ?"""
    return {row["version"]: row["stars"] for row in database.execute(query, [sentence, worker])}


def rate(database: Database, worker: str, sentence: int, ratings: Mapping[int, int]) -> None:
    """A worker's new rating of a version takes the place of their earlier one."""
    if ratings.items() <= ratings_by(database, worker, sentence).items():
        return
    store.note_change(database, sentence)
    rows = [(version, worker, stars) for version, stars in ratings.items()]
    database.executemany("INSERT OR REPLACE INTO ratings (version, worker, stars) VALUES (?, ?, ?)", rows)


def done_by(database: Database, worker: str) -> int:
    query = "SELECT count(*) FROM tasks WHERE worker = ? AND state = 'done'"
    return database.execute(query, [worker]).fetchone()[0]


def counts(database: Database) -> dict[str, int]:
    """Counts the tasks that are done, and the sentences that have had all their rounds."""
    query = f"""
        SELECT coalesce(sum(done), 0) AS submissions, coalesce(sum(done >= {ROUNDS}), 0) AS finished
        FROM (SELECT count(*) AS done FROM tasks WHERE state = 'done' GROUP BY sentence)"""
    return dict(database.execute(query).fetchone())
