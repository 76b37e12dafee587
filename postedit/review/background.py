"""Reads the files, and then runs the tagger and the ranker, while the pages are already open."""

import logging
import threading
from collections.abc import Callable

from configs.errors import UserError
from postedit.review import loading, store
from postedit.review.ranker import Ranker
from postedit.review.session import Session

# Few enough that an editor's own text does not wait long for the tagger.
_SCORED_AT_ONCE = 32
# Submissions that come within this many seconds are ranked together.
_PAUSE = 0.3
_log = logging.getLogger("postedit")


class Background(threading.Thread):
    def __init__(self, session: Session) -> None:
        super().__init__(daemon=True)
        self._session, self._stopping = session, threading.Event()

    def run(self) -> None:
        session = self._session
        rank = Ranker(session).step
        self._guarded(lambda: loading.load(session))
        session.activity = "Setting up the tagger"
        self._guarded(self._set_up_tagger)
        jobs = [rank, self._score] if session.scorer else [rank]
        while not self._stopping.is_set():
            session.changed.clear()
            outcomes = {job: self._guarded(job) for job in jobs}
            jobs = [job for job in jobs if outcomes[job] is not None]
            if not any(outcomes.values()):
                session.activity = ""
                session.changed.wait()
                self._stopping.wait(_PAUSE)

    def stop(self) -> None:
        self._stopping.set()
        self._session.changed.set()

    def _guarded(self, job: Callable[[], bool | None]) -> bool | None:
        """Returns whether the job had work to do, or None if it failed. The pages go on without it."""
        try:
            return job()
        except (UserError, OSError) as error:
            if not self._stopping.is_set():
                _log.warning("%s", error)
                self._session.problems.append(str(error))
            return None

    def _set_up_tagger(self) -> None:
        self._session.scorer = self._session.project.scorer()

    def _score(self) -> bool:
        session = self._session
        query = "SELECT id FROM sentences WHERE listed AND NOT is_scored ORDER BY priority DESC, id LIMIT ?"
        with session.store.transaction() as database:
            numbers = database.execute(query, [_SCORED_AT_ONCE]).fetchall()
            rows = [store.sentence(database, number) for (number,) in numbers]
        if not rows:
            return False
        session.activity = "Scoring"
        verdicts = session.verdicts(list(map(store.segment_of, rows)))
        with session.store.transaction() as database:
            for row, verdict in zip(rows, verdicts, strict=True):
                if store.sentence(database, row["id"])["current"] == row["current"]:
                    session.add_verdict(database, row, verdict)
        return True
