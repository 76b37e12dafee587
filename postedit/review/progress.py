"""How far the work is, each sentence's winner with its tree of edits, and each worker's effect."""

from typing import Any

from corpora.ranking import rankings, trails
from corpora.tables.review_store import as_frame
from postedit.reports import pages
from postedit.review import store
from postedit.review.expert import TO_RANK
from postedit.review.inputs import PAGE, Number
from postedit.review.session import Session
from postedit.review.workers import ROUNDS

_COUNTS = {
    "sentences": "SELECT count(*) FROM sentences WHERE listed",
    "submissions": "SELECT count(*) FROM tasks WHERE state = 'done'",
    "finished": f"""
        SELECT count(*)
        FROM (SELECT 1 FROM tasks WHERE state = 'done' GROUP BY sentence HAVING count(*) = {ROUNDS})""",
    "ranked": "SELECT count(DISTINCT sentence) FROM versions WHERE rank IS NOT NULL",
    "to_rank": f"SELECT count(*) FROM sentences s WHERE {TO_RANK}",
    "waiting": "SELECT count(*) FROM sentences WHERE listed AND changes > ranked",
}


class Progress:
    def __init__(self, session: Session, name: str) -> None:
        self._session = session

    def progress(self) -> dict[str, Any]:
        query = """
            SELECT worker, sentence, predicted_score AS score, predicted_rank = 1 AS best
            FROM sentences s JOIN versions ON sentence = s.id
            WHERE listed AND changes > 0 AND changes = ranked"""
        with self._session.store.transaction() as database:
            counts = {name: database.execute(own).fetchone()[0] for name, own in _COUNTS.items()}
            versions = as_frame(database.execute(query)).astype(
                {"sentence": int, "score": float, "best": int}
            )
        effects = rankings.effects(versions).to_dict("records") if len(versions) else []
        return {"counts": counts, "workers": effects, "problems": self._session.problems}

    def winners(self, after: Number = 0) -> list[dict[str, Any]]:
        query = f"""
            SELECT id, unit, confidence FROM sentences
            WHERE listed AND changes > 0 AND changes = ranked AND id > ? ORDER BY id LIMIT {PAGE}"""
        with self._session.store.transaction() as database:
            found = database.execute(query, [after]).fetchall()
            frame = store.trails_of(database, [row["id"] for row in found])
            versions = [store.versions(database, row["id"]) for row in found]
        sentences = trails.from_frame(frame).sentences if found else []
        return [
            pages.ranking_row(
                sentence, *([v[name] for v in own] for name in ("predicted_rank", "predicted_score"))
            )
            | {"number": row["id"], "confidence": row["confidence"], "by_expert": own[-1]["rank"] is not None}
            for row, sentence, own in zip(found, sentences, versions, strict=True)
        ]
