"""The paper's task: rate a sentence's earlier versions, pick one, and edit it."""

from collections.abc import Mapping, Sequence
from typing import Any

from configs.errors import UserError
from corpora.checks import length
from postedit.reports.texts import marked_text
from postedit.review import store, tasks
from postedit.review.inputs import Number, Stars, Text, context_of
from postedit.review.session import Session
from postedit.review.store import Database, Row


class Worker:
    """Nothing that is sent to a worker holds a name or a model's score."""

    def __init__(self, session: Session, name: str) -> None:
        self._session, self._name = session, name

    def task(self, resume: Number | None = None) -> dict[str, Any]:
        """Returns the task that the worker holds, or else a new one.

        Args:
            resume: an earlier task to return to, even one that was skipped or sent.
        """
        with self._session.store.transaction() as database:
            if resume is None:
                sentence = tasks.next_sentence(database, self._name)
            else:
                sentence = tasks.own(database, self._name, resume)["sentence"]
            shown = None
            if sentence is not None:
                shown = self._shown(database, tasks.take(database, self._name, sentence))
            return {"done": tasks.done_by(database, self._name), "task": shown}

    def has_task(self) -> bool:
        """A page that waits asks this, which holds no sentence and starts no clock."""
        with self._session.store.transaction() as database:
            return tasks.next_sentence(database, self._name) is not None

    def submit(self, task: Number, ratings: dict[Number, Stars], parent: Number | None, text: Text) -> None:
        """Sending a text again, as a page does when no answer came, adds nothing. Another text is added."""
        self._refuse_unfit(task, text)
        with self._session.store.transaction() as database:
            own = tasks.own(database, self._name, task)
            versions = store.versions(database, own["sentence"])
            if not {*ratings, parent} <= {None, *(version["id"] for version in versions)}:
                raise UserError("Not saved: that is no version of this sentence.")
            self._rate(database, own["sentence"], versions, ratings)
            sent = self._last_sent(versions)
            if sent and sent["text"] == text:
                return
            if sent and parent == sent["parent"]:
                parent = sent["id"]
            seconds = tasks.seconds_taken(own)
            store.add_version(
                database, own["sentence"], text, "worker", parent=parent, worker=self._name, seconds=seconds
            )
            tasks.finish(database, task)

    def skip(self, task: Number) -> None:
        with self._session.store.transaction() as database:
            tasks.own(database, self._name, task)
            tasks.skip(database, task)

    def _rate(
        self, database: Database, sentence: int, versions: Sequence[Row], ratings: Mapping[int, int]
    ) -> None:
        """A text is shown once, and its rating holds for every copy that someone else made."""
        rated = [version for version in versions if version["id"] in ratings]
        if any(map(self._is_own, rated)):
            raise UserError("Not saved: nobody rates their own version.")
        of_text = {version["text"]: ratings[version["id"]] for version in rated}
        stars = {
            version["id"]: of_text[version["text"]]
            for version in versions
            if version["text"] in of_text and not self._is_own(version)
        }
        tasks.rate(database, self._name, sentence, stars)

    def _refuse_unfit(self, task: int, text: str) -> None:
        """A text that is stored already is never called unsaved, whatever has become of its file."""
        with self._session.store.transaction() as database:
            sentence = store.sentence(database, tasks.own(database, self._name, task)["sentence"])
            sent = self._last_sent(store.versions(database, sentence["id"]))
        if sent and sent["text"] == text:
            return
        as_written = self._session.writable(sentence, text)
        if fault := next(length.faults(store.segment_of(sentence, as_written)), None):
            raise UserError(f"Not saved: the translation {fault}.")

    def _is_own(self, version: Row) -> bool:
        return version["worker"] == self._name

    def _last_sent(self, versions: Sequence[Row]) -> Row | None:
        sent = [version for version in versions if self._is_own(version) and version["origin"] == "worker"]
        return sent[-1] if sent else None

    def _shown(self, database: Database, task: Row) -> dict[str, Any]:
        segment = store.segment_of(store.sentence(database, task["sentence"]))
        versions = store.versions(database, task["sentence"])
        stars = tasks.ratings_by(database, self._name, task["sentence"])
        earliest: dict[str, Row] = {}
        for version in versions:
            if version["text"].strip():
                earliest.setdefault(version["text"], version)
        sent, formats = self._last_sent(versions), segment.details.formats
        return context_of(segment) | {
            "id": task["id"],
            "source": marked_text(segment.source, formats=formats),
            "sent": sent["text"] if sent else None,
            "versions": [
                {
                    "id": version["id"],
                    "text": marked_text(text, formats=formats),
                    "is_own": self._is_own(version),
                    "stars": stars.get(version["id"]),
                }
                for text, version in earliest.items()
            ],
        }
