"""How far the work is, each sentence's winner with its tree of edits, and what each worker has achieved."""

import collections
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from corpora.ranking import ancestry, rankings
from postedit.reports.texts import changed_text, marked_text
from postedit.review import ranker, ranks, standings, store, tasks
from postedit.review.inputs import PAGE, Number
from postedit.review.session import Session
from postedit.review.store import Database, Row

# The sentences that have more than one version.
_CONTESTED = "s.listed AND s.changes > 0"


class Progress:
    def __init__(self, session: Session, name: str) -> None:
        self._session = session

    def progress(self) -> dict[str, Any]:
        session = self._session
        query = f"""
            SELECT v.* FROM sentences s JOIN versions v ON v.sentence = s.id
            WHERE {_CONTESTED} ORDER BY v.sentence, v.id"""
        with session.store.transaction() as database:
            counts = tasks.counts(database) | ranks.counts(database)
            counts["sentences"] = database.execute("SELECT count(*) FROM sentences WHERE listed").fetchone()[
                0
            ]
            counts["waiting"] = ranker.waiting(database, session.ranker)
            versions = database.execute(query).fetchall()
            reads_source = ranker.reads_source(database)
        return {
            "counts": counts,
            "has_ranker": session.ranker != ranker.NONE,
            "workers": _workers(versions, reads_source),
            "problems": session.problems,
        }

    def winners(self, after: Number = 0) -> list[dict[str, Any]]:
        query = f"SELECT * FROM sentences s WHERE {_CONTESTED} AND id > ? ORDER BY id LIMIT {PAGE}"
        with self._session.store.transaction() as database:
            return [_tree(database, sentence) for sentence in database.execute(query, [after]).fetchall()]


def _workers(versions: Sequence[Row], reads_source: bool) -> list[dict[str, Any]]:
    """A win goes to whoever first wrote the best text. A later version that reads the same is a copy."""
    sent = collections.Counter(version["worker"] for version in versions if version["worker"])
    wins: collections.Counter[str] = collections.Counter()
    copies: collections.Counter[str] = collections.Counter()
    for _, of_sentence in itertools.groupby(versions, key=lambda version: version["sentence"]):
        for standing in standings.standings(list(of_sentence), reads_source):
            first, *later = standing.candidate.copies
            wins[first["worker"]] += standing.is_best
            copies.update(copy["worker"] for copy in later)
    effects = _effects(versions) if reads_source else {}
    return [
        {
            "worker": worker,
            "effect": effects.get(worker),
            "versions": sent[worker],
            "copies": copies[worker],
            "best": wins[worker],
        }
        for worker in sorted(sent, key=lambda worker: (-effects.get(worker, 0), -wins[worker], worker))
    ]


def _effects(versions: Sequence[Row]) -> dict[str, float]:
    scored = [
        {"worker": one["worker"], "sentence": one["sentence"], "score": one["predicted_score"]}
        for one in versions
        if one["predicted_score"] is not None
    ]
    return rankings.effects(pd.DataFrame(scored)).to_dict() if scored else {}


def _tree(database: Database, sentence: Row) -> dict[str, Any]:
    """Returns a sentence with its versions, each below the one that it edited."""
    versions = store.versions(database, sentence["id"])
    found = standings.standings(versions, ranker.reads_source(database))
    standing_of = {copy["id"]: standing for standing in found for copy in standing.candidate.copies}
    sharing = collections.Counter(standing.place for standing in found if standing.place)
    number_of = {version["id"]: number for number, version in enumerate(versions, 1)}
    parents = np.array([number_of.get(version["parent"], 0) - 1 for version in versions])
    formats = store.segment_of(store.sentence(database, sentence["id"])).details.formats
    rows = []
    for index, depth in ancestry.depth_first(parents):
        version = versions[index]
        edited = versions[parents[index]] if parents[index] >= 0 else version
        row = {
            "number": index + 1,
            "parent": number_of.get(version["parent"]),
            "depth": depth,
            "worker": version["worker"],
            "text": changed_text(edited["text"], version["text"], formats),
            "copy_of": None,
            "place": None,
            "is_best": False,
            "is_tied": False,
        }
        standing = standing_of.get(version["id"])
        if standing and standing.candidate.first is version:
            row |= {"place": standing.place, "is_best": standing.is_best}
            row["is_tied"] = sharing[standing.place or 0] > 1
        elif standing:
            row["copy_of"] = number_of[standing.candidate.first["id"]]
        rows.append(row)
    by = next((standing.by for standing in found if standing.by), None)
    latest = ranks.latest(database, sentence["id"])
    is_current = sentence["changes"] == sentence["ranked"]
    return {
        "number": sentence["id"],
        "source": marked_text(sentence["source"], formats=formats),
        "language": sentence["language"],
        "texts": len(found),
        "by": by,
        "expert": latest["expert"] if latest else "",
        "confidence": sentence["confidence"] if by in ("ranker", "guess") and is_current else None,
        "versions": rows,
    }
