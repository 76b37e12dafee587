"""Follows the files, and runs the tagger and the ranker, while the pages are already open."""

import logging
import threading
import time
from collections.abc import Callable

from configs.errors import UserError
from postedit.review import queries, ranker, store
from postedit.review.session import Session

# Few enough that an editor's own text does not wait long for the tagger.
_SCORED_AT_ONCE = 16
# In seconds. Submissions that come within a pause are ranked together.
_PAUSE, _LOOK_AGAIN, _LONGEST_REST = 0.3, 1, 60
_log = logging.getLogger("postedit")


class Job:
    """A step that is taken again and again. One that fails is reported, rests, and is tried again."""

    def __init__(self, session: Session, name: str, step: Callable[[], bool]) -> None:
        self._session, self._name, self._step = session, name, step
        self._rest, self._rests_until = 0.0, 0.0

    def run(self) -> bool:
        """Returns whether it had work to do, and did it."""
        if time.monotonic() < self._rests_until:
            return False
        try:
            has_worked = self._step()
        except Exception as error:
            is_expected = isinstance(error, UserError | OSError)
            message = f"{self._name} failed, and will be tried again: {error if is_expected else repr(error)}"
            if self._session.troubles.get(self._name) != message and not self._session.stopping.is_set():
                _log.warning("%s", message, exc_info=not is_expected)
            self._session.troubles[self._name] = message
            self._rest = min(max(2 * self._rest, _PAUSE), _LONGEST_REST)
            self._rests_until = time.monotonic() + self._rest
            return False
        self._session.troubles.pop(self._name, None)
        self._rest = 0
        return has_worked


class Scoring:
    def __init__(self, session: Session) -> None:
        self._session, self._is_set_up = session, False
        # The strings of batches that failed, the longest ago first. They are tried last, and one at a time.
        self._put_off: dict[int, None] = {}

    def step(self) -> bool:
        session = self._session
        if not self._is_set_up:
            session.activity = "Setting up the tagger"
            session.scorer, self._is_set_up = session.project.scorer(), True
        if not session.scorer or not (rows := self._next()):
            return False
        session.activity = "Scoring"
        for row in rows:
            self._put_off.pop(row["id"], None)
            self._put_off[row["id"]] = None
        verdicts = session.verdicts(list(map(store.segment_of, rows)))
        with session.strings() as strings:
            for row, verdict in zip(rows, verdicts, strict=True):
                del self._put_off[row["id"]]
                now = strings[row["id"]]
                if (now["current"], now["details"]) == (row["current"], row["details"]):
                    strings.set_verdict(row["id"], verdict)
        return True

    def _next(self) -> list[store.Row]:
        with self._session.store.transaction() as database:
            waiting = queries.unscored(database, _SCORED_AT_ONCE + len(self._put_off))
        if fresh := [row for row in waiting if row["id"] not in self._put_off]:
            return fresh[:_SCORED_AT_ONCE]
        order = {number: place for place, number in enumerate(self._put_off)}
        return sorted(waiting, key=lambda row: order[row["id"]])[:1]


class Background:
    def __init__(self, session: Session) -> None:
        self._session, self._stopping = session, session.stopping

    def start(self) -> None:
        threading.Thread(target=self._follow, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self._session.changed.set()

    def _follow(self) -> None:
        """It has a thread of its own, since a model may take minutes to set up."""
        session = self._session
        ranking = Job(session, "Ranking", ranker.Ranker(session).step)
        following = Job(session, "Reading the files", session.files.follow)
        following.run()
        jobs = [ranking, Job(session, "Scoring", Scoring(session).step)]
        threading.Thread(target=self._run_models, args=[jobs], daemon=True).start()
        comparing = Job(session, "Comparing the files", session.files.compare)
        while not self._stopping.wait(0 if comparing.run() else _LOOK_AGAIN):
            if following.run():
                session.changed.set()

    def _run_models(self, jobs: list[Job]) -> None:
        session = self._session
        while not self._stopping.is_set():
            session.changed.clear()
            have_worked = [job.run() for job in jobs]
            if not any(have_worked):
                session.activity = ""
                session.changed.wait(_LOOK_AGAIN)
                self._stopping.wait(_PAUSE)
