"""The expert ranks the versions of the sentences that the ranker is least sure of."""

from typing import Annotated, Any

import pydantic

from configs.errors import UserError
from postedit.reports.pages import marked_text
from postedit.review import store
from postedit.review.inputs import Number, Rank, context_of
from postedit.review.session import Session

# A sentence that has rival texts, of which the expert has not ranked one.
TO_RANK = """
    listed AND changes > 0
    AND (SELECT count(DISTINCT text) FROM versions WHERE sentence = s.id AND trim(text) != '') > 1
    AND EXISTS (SELECT 1 FROM versions WHERE sentence = s.id AND rank IS NULL)"""


class Expert:
    """The expert sees each text once, with no name and no score."""

    def __init__(self, session: Session, name: str) -> None:
        self._session = session

    def sentence(self, skipped: Annotated[list[Number], pydantic.Field(max_length=10_000)]) -> dict[str, Any]:
        with self._session.store.transaction() as database:
            query = f"""
                SELECT id FROM sentences s WHERE id NOT IN ({", ".join("?" * len(skipped))}) AND {TO_RANK}
                ORDER BY confidence, id LIMIT 1"""
            if not (found := database.execute(query, skipped).fetchone()):
                return {"sentence": None}
            segment = store.segment_of(store.sentence(database, found["id"]))
            versions = store.versions(database, found["id"])
        # In the order of the alphabet, so that the order of arrival cannot sway the ranks.
        earliest = {version["text"]: version for version in reversed(versions) if version["text"].strip()}
        shown = [
            {"id": earliest[text]["id"], "text": marked_text(text, []), "rank": earliest[text]["rank"]}
            for text in sorted(earliest)
        ]
        about = {"id": found["id"], "source": marked_text(segment.source, []), "versions": shown}
        return {"sentence": about | context_of(segment)}

    def rank(self, sentence: Number, ranks: dict[Number, Rank]) -> None:
        """A rank holds for every copy of its text, and an empty version comes last."""
        with self._session.store.transaction() as database:
            versions = store.versions(database, sentence)
            texts = {version["id"]: version["text"] for version in versions}
            if not ranks or not ranks.keys() <= texts.keys():
                raise UserError("Not saved: a version has been taken back meanwhile. Reload the page.")
            of_text = {text: max(ranks.values()) + 1 for text in texts.values() if not text.strip()}
            of_text |= {texts[number]: rank for number, rank in ranks.items()}
            rows = [(of_text.get(text), number) for number, text in texts.items()]
            database.executemany("UPDATE versions SET rank = ? WHERE id = ?", rows)
            store.note_change(database, sentence)
