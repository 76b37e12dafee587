"""What the editor's page reads: the queue, and what is said of a text while it is typed."""

from typing import Annotated, Any

import pydantic

from corpora.checks import RULES
from postedit.review import history, links, queries, store
from postedit.review.accepting import Fault
from postedit.review.inputs import PAGE, Number, Text
from postedit.review.session import Session
from postedit.review.shown import marked, shown
from postedit.review.strings import State

Numbers = Annotated[list[Number], pydantic.Field(max_length=PAGE)]


class Cursor(pydantic.BaseModel):
    """A place in the queue."""

    priority: Annotated[float, pydantic.Field(allow_inf_nan=False)]
    id: Number


class Queue:
    def __init__(self, session: Session, name: str) -> None:
        self._session = session

    def status(self) -> dict[str, Any]:
        session = self._session
        with session.store.transaction() as database:
            return {
                "activity": session.activity,
                "problems": session.problems,
                "states": queries.counts(database),
                "unscored": queries.count_unscored(database),
                "drafts_key": links.drafts_key(database),
                "steps": history.next_steps(database),
            }

    def filters(self) -> dict[str, list[str]]:
        with self._session.store.transaction() as database:
            return {
                "file": queries.listed_values(database, "file"),
                "language": queries.listed_values(database, "language"),
                "rule": list(RULES),
            }

    def queue(
        self,
        state: State = "open",
        file: Text = "",
        language: Text = "",
        rule: Text = "",
        after: Cursor | None = None,
    ) -> dict[str, Any]:
        """Returns a page of strings, the likeliest errors first. `after` is that of the page before.

        Conflicts head the strings to review and the edited ones, since they wait for the editor in both.
        """
        chosen = queries.Filters(state, file, language, rule)
        with self._session.store.transaction() as database:
            found = queries.page(database, chosen, (after.priority, after.id) if after else None)
            first = []
            if state in ("open", "edited") and not after:
                first = queries.page(database, chosen._replace(state="conflict"), None)
            rows = [shown(self._session, database, row["id"]) for row in (*first, *found)]
        return {"rows": rows, "after": dict(found[-1]) if len(found) == PAGE else None}

    def rows(self, sentences: Numbers) -> list[dict[str, Any]]:
        with self._session.store.transaction() as database:
            return [shown(self._session, database, number) for number in sentences]

    def check(self, sentence: Number, text: Text) -> list[Fault]:
        """Returns what the plain rules say of a text that is not saved yet."""
        return self._session.plain_faults(self._session.row(sentence), text)

    def score(self, sentence: Number, text: Text) -> dict[str, Any] | None:
        segment = store.segment_of(self._session.row(sentence), text)
        [verdict] = self._session.verdicts([segment])
        return verdict and marked(segment, verdict) | {"is_wrong": bool(verdict["faults"])}
