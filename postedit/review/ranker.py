"""Runs the ranker over the sentences whose versions or ranks have changed, and keeps what it says."""

import functools

from corpora.ranking import rankings, trails
from postedit.review import people, store
from postedit.review.session import Session
from postedit.review.store import Database
from serving import locations
from serving.clients.ranker import RankerClient

NONE = "none"
# Few enough that the tagger, which takes turns with the ranker, is not kept waiting.
_AT_ONCE = 32


def chosen(named: str | None, tagger: str) -> str:
    """Returns the MODEL that the user named, or the one that reads the source if a tagger is on."""
    return named or (NONE if tagger == NONE else locations.DEFAULT_RANKER)


def reads_source(database: Database) -> bool:
    """Whether the stored predictions come from a ranker that compares a text's meaning with its source's."""
    return bool(database.execute("SELECT 1 FROM ranker WHERE reads_source").fetchone())


def waiting(database: Database, model: str) -> int:
    """Counts the sentences that the ranker has yet to see."""
    if not _is_needed(database, model):
        return 0
    return database.execute("SELECT count(*) FROM sentences WHERE listed AND changes > ranked").fetchone()[0]


def _is_needed(database: Database, model: str) -> bool:
    """An editor who mends files alone has no rivals to choose from, and is spared a second large model."""
    if model == NONE:
        return False
    histories = "SELECT 1 FROM versions WHERE origin = 'table'"
    return bool(people.invited(database) or database.execute(histories).fetchone())


class Ranker:
    def __init__(self, session: Session) -> None:
        """Drops what another ranker predicted. A folder or a server may have a new model by now."""
        self._session = session
        with session.store.transaction() as database:
            is_same = database.execute("SELECT 1 FROM ranker WHERE name = ?", [session.ranker]).fetchone()
            if not (is_same and locations.is_preset(session.ranker)):
                _forget(database)

    @functools.cached_property
    def _client(self) -> RankerClient:
        from serving import opening

        self._session.activity = "Setting up the ranker"
        return opening.load(self._session.ranker, RankerClient)

    def step(self) -> bool:
        """Ranks a few sentences, and returns whether there were any."""
        session = self._session
        with session.store.transaction() as database:
            query = "SELECT id, changes FROM sentences WHERE listed AND changes > ranked LIMIT ?"
            changes = {row["id"]: row["changes"] for row in database.execute(query, [_AT_ONCE])}
            if not changes or not _is_needed(database, session.ranker):
                return False
            frame = store.trails_of(database, list(changes))
        client = self._client
        session.activity = "Ranking"
        read = trails.from_frame(frame)
        predictions = client.predict(read.sentences)
        ranked, best = rankings.all_versions(read, predictions), rankings.best_versions(read, predictions)
        with session.store.transaction() as database:
            database.execute(
                "INSERT OR REPLACE INTO ranker (name, reads_source) VALUES (?, ?)",
                [session.ranker, "major_error" in client.model.outputs],
            )
            database.executemany(
                "UPDATE versions SET predicted_rank = ?, predicted_score = ? WHERE id = ?",
                zip(ranked.predicted_rank, ranked.predicted_score, ranked.translation_id, strict=True),
            )
            for number, confidence in zip(best.sentence_id, best.confidence, strict=True):
                query = "UPDATE sentences SET ranked = ?, confidence = ? WHERE id = ?"
                database.execute(query, [changes[number], confidence, number])
        return True


def _forget(database: Database) -> None:
    database.execute("DELETE FROM ranker")
    database.execute("UPDATE sentences SET ranked = 0, confidence = 1 WHERE ranked > 0")
    database.execute(
        "UPDATE versions SET predicted_rank = NULL, predicted_score = NULL WHERE predicted_rank IS NOT NULL"
    )
