"""The experts' ranks in the store.

A sentence's latest ranking is in force, and stands in `versions.rank`. The table `rankings` keeps every one.
"""

import json
from collections.abc import Mapping, Sequence

from postedit.review import store
from postedit.review.people import SPEAKS
from postedit.review.store import Database, Row

# A sentence that has rival texts, of which no expert has ranked one. A copy of a ranked text is no new text.
_TO_RANK = """
    s.listed AND s.changes > 0
    AND EXISTS (SELECT 1 FROM versions WHERE sentence = s.id AND rank IS NULL)
    AND (
        SELECT count(*) > 1 AND count(rank) < count(*)
        FROM (
            SELECT min(rank) AS rank FROM versions WHERE sentence = s.id
            GROUP BY wording(text) HAVING wording(text) != ''
        )
    )"""


def next_sentence(database: Database, expert: str, skipped: Sequence[int]) -> int | None:
    """Returns the sentence that the ranker is least sure of, among those that need ranking."""
    query = f"""
        SELECT s.id FROM sentences s
        WHERE s.id NOT IN (SELECT value FROM json_each(:skipped)) AND {SPEAKS} AND {_TO_RANK}
        ORDER BY s.confidence, s.id LIMIT 1"""
    found = database.execute(query, {"name": expert, "skipped": json.dumps(skipped)}).fetchone()
    return found["id"] if found else None


def latest(database: Database, sentence: int) -> Row | None:
    """Returns the `id` and the `expert` of the ranking that is in force, if it was made in the app."""
    query = "SELECT id, expert FROM rankings WHERE sentence = ? ORDER BY id DESC LIMIT 1"
    return database.execute(query, [sentence]).fetchone()


def put_in_force(database: Database, sentence: int, expert: str, ranks: Mapping[int, float]) -> None:
    """`ranks` maps versions to ranks. Ranks that came with no name, as a table's do, are kept too."""
    versions = store.versions(database, sentence)
    earlier = {version["id"]: version["rank"] for version in versions if version["rank"] is not None}
    keep = "INSERT INTO rankings (sentence, expert, ranks) VALUES (?, ?, ?)"
    if earlier and not latest(database, sentence):
        database.execute(keep, [sentence, "", json.dumps(earlier)])
    database.execute(keep, [sentence, expert, json.dumps(ranks)])
    rows = [(ranks.get(version["id"]), version["id"]) for version in versions]
    database.executemany("UPDATE versions SET rank = ? WHERE id = ?", rows)
    store.note_change(database, sentence)


def recent(database: Database, expert: str, limit: int) -> list[int]:
    """Returns the sentences that an expert ranked last, the latest first."""
    query = "SELECT sentence FROM rankings WHERE expert = ? GROUP BY sentence ORDER BY max(id) DESC LIMIT ?"
    return [row["sentence"] for row in database.execute(query, [expert, limit])]


def done_by(database: Database, expert: str) -> int:
    query = "SELECT count(DISTINCT sentence) FROM rankings WHERE expert = ?"
    return database.execute(query, [expert]).fetchone()[0]


def counts(database: Database) -> dict[str, int]:
    query = f"""
        SELECT (SELECT count(DISTINCT sentence) FROM versions WHERE rank IS NOT NULL) AS ranked,
            (SELECT count(*) FROM sentences s WHERE {_TO_RANK}) AS to_rank"""
    return dict(database.execute(query).fetchone())
