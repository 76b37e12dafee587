"""Brings the store up to date with the files. Nothing that people have done is ever taken out of it."""

import collections
import math
from collections.abc import Iterator
from pathlib import Path

import scipy.stats

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation, tables
from corpora.checks.consistency import Consistency
from corpora.ranking import trails
from corpora.segments import Segment
from postedit.checking.baseline import ANY_RULE
from postedit.checking.checker import read_segments, state_of
from postedit.review import store
from postedit.review.session import Session, save_findings
from postedit.review.store import Database

# Pages are answered between two transactions.
_AT_ONCE = 500


def load(session: Session) -> None:
    project, consistency = session.project, Consistency()
    with session.store.transaction() as database:
        database.execute("UPDATE sentences SET listed = 0")
    for path in project.files:
        try:
            _load_file(session, path, consistency)
        except (UserError, OSError) as error:
            session.problems.append(str(error))


def _load_file(session: Session, path: Path, consistency: Consistency) -> None:
    project, name = session.project, session.store.name_of(path)
    strings, seen = list(_strings(path, project.reading)), collections.Counter[tuple[str, str]]()
    for start in range(0, len(strings), _AT_ONCE):
        part = []
        for segment, history in strings[start : start + _AT_ONCE]:
            findings = session.findings(path, segment)
            if not state_of(segment) and "consistency" not in project.rules.skipped:
                messages = consistency.faults(segment, f"{path}:{segment.details.line}")
                findings += [project.rules.finding(path, segment, "consistency", text) for text in messages]
            part.append((segment, history, findings))
        with session.store.transaction() as database:
            for segment, history, findings in part:
                number = _listed(database, name, segment, seen[segment.id, segment.source])
                seen[segment.id, segment.source] += 1
                if history:
                    _add_history(database, number, history)
                else:
                    _follow_file(database, number, segment.translation)
                _follow_baseline(database, number, project.baseline.accepts(path, segment, ANY_RULE))
                save_findings(database, number, findings)


def _strings(path: Path, reading: Reading) -> Iterator[tuple[Segment, trails.Sentence | None]]:
    """Of TRAILS, the editor is shown each sentence's latest version."""
    if not localisation.format_of(path) and _is_trails(path, reading):
        for sentence in trails.read_trails(path, reading).sentences:
            yield Segment(sentence.id, sentence.source, sentence.text[-1]), sentence
    else:
        yield from ((segment, None) for segment in read_segments(path, reading))


def _is_trails(path: Path, reading: Reading) -> bool:
    return path.suffix.lower() in tables.ENDINGS and tables.read_table(path, ["source"], reading).has(
        "sentence_id"
    )


def _listed(database: Database, file: str, segment: Segment, repeat: int) -> int:
    query = """
        INSERT INTO sentences (file, unit, source, repeat, language, details) VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET listed = 1, language = excluded.language, details = excluded.details
        RETURNING id"""
    details = segment.details
    values = [file, segment.id, segment.source, repeat, details.language, store.spelled_details(details)]
    return database.execute(query, values).fetchall()[0][0]


def _follow_file(database: Database, number: int, text: str) -> None:
    """A text that someone else put into the file is a new version, and opens the sentence again."""
    row = database.execute("SELECT * FROM sentences WHERE id = ?", [number]).fetchone()
    texts = {version["id"]: version["text"] for version in store.versions(database, number)}
    if texts.get(row["current"]) == text:
        return
    if row["state"] == "edited" and texts[row["accepted"]] == text:
        current, state = row["accepted"], "written"
    else:
        current, state = store.add_version(database, number, text, "file", parent=row["current"]), "open"
    database.execute("UPDATE sentences SET current = ?, state = ? WHERE id = ?", [current, state, number])
    database.execute("DELETE FROM decisions WHERE sentence = ?", [number])


def _follow_baseline(database: Database, number: int, is_correct: bool) -> None:
    if is_correct:
        database.execute(
            "UPDATE sentences SET state = 'correct', judged = current, accepted = current "
            "WHERE id = ? AND state = 'open'",
            [number],
        )


def _add_history(database: Database, number: int, history: trails.Sentence) -> None:
    """A table that has grown since the last start adds its new rows."""
    waiting = collections.defaultdict(list)
    for version in store.versions(database, number):
        if version["origin"] == "table":
            waiting[version["text"], version["worker"]].append(version["id"])
    ids, new = [], []
    ranks = scipy.stats.rankdata(-history.quality, "min", nan_policy="omit")
    for i, (text, worker) in enumerate(zip(history.text, history.worker, strict=True)):
        if waiting[text, worker]:
            ids.append(waiting[text, worker].pop(0))
            continue
        columns = {
            "seconds": _known(history.seconds[i]),
            "imported_rating": _known(history.peer_rating[i]),
            "rank": _known(ranks[i]),
        }
        ids.append(store.add_version(database, number, text, "table", worker=worker, **columns))
        new.append(i)
    edits = [(ids[history.parent[i]], ids[i]) for i in new if history.parent[i] >= 0]
    database.executemany("UPDATE versions SET parent = ? WHERE id = ?", edits)
    database.execute("UPDATE sentences SET current = ? WHERE id = ?", [ids[-1], number])


def _known(number: float) -> float | None:
    return None if math.isnan(number) else float(number)
