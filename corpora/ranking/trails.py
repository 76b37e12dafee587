"""TRAILS: the versions of each sentence, and which one each edited."""

import dataclasses
import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from configs.errors import UserError
from configs.limits import MAX_VERSIONS
from configs.reading import PLAIN, Reading
from corpora import tables
from corpora.ranking import ancestry
from corpora.tables import cells

REQUIRED = ("sentence_id", "source", "text")


@dataclasses.dataclass(frozen=True, eq=False)
class Sentence:
    """One source and its V versions in order of submission. Unknown numbers are NaN."""

    id: str
    source: str
    document: str
    rows: np.ndarray  # [V]: where each version is in the table
    version_ids: Sequence[str]
    text: Sequence[str]
    parent: np.ndarray  # [V]: an index among these versions, or -1 for a root
    worker: Sequence[str]
    seconds: np.ndarray
    peer_rating: np.ndarray
    quality: np.ndarray  # [V]: the expert's score, or the rank negated
    votes: np.ndarray | None = None  # [V, V]: how often the row's version was preferred to the column's
    tied_votes: int = 0

    def __len__(self) -> int:
        return len(self.rows)


@dataclasses.dataclass(frozen=True)
class Trails:
    table: tables.Table
    sentences: Sequence[Sentence]

    @property
    def name(self) -> str:
        return self.table.name

    def fingerprint(self) -> dict[str, object]:
        """Identifies the content without disclosing it, or the path that it came from."""
        digest = hashlib.sha256()
        for s in self.sentences:
            numbers = [
                a.tolist() for a in (s.parent, s.seconds, s.peer_rating, s.quality, s.votes) if a is not None
            ]
            digest.update(ascii([s.source, s.document, s.text, s.worker, numbers]).encode())
        return {"sentences": len(self.sentences), "sha256": digest.hexdigest()}


def read_trails(path: str | Path, reading: Reading = PLAIN) -> Trails:
    return from_table(tables.read_table(Path(path), REQUIRED, reading))


def from_frame(frame: pd.DataFrame) -> Trails:
    return from_table(tables.table.from_frame(frame, REQUIRED))


def from_table(table: tables.Table) -> Trails:
    table = _without_totals(table)
    source, text = map(table.column, ("source", "text"))
    worker, document, version_ids = map(table.names, ("worker", "document_id", "translation_id"))
    table.check_texts(("source", "text", "worker"))
    groups = _in_submission_order(table, _rows_by_sentence(table))
    parents = _parents(table, groups, version_ids)
    seconds, rating, rank, score = (
        cells.numbers(table, c) for c in ("seconds", "peer_rating", "rank", "score")
    )
    if (seconds < 0).any():
        raise UserError(
            f"{table.place(int(np.argmax(seconds < 0)))}: seconds is negative. Empty the cell if unknown."
        )
    sentences = [
        Sentence(
            id=name,
            source=_one_source(table, source, rows),
            document=document[rows[0]],
            rows=rows,
            version_ids=[version_ids[row] for row in rows],
            text=[text[row] for row in rows],
            parent=parents[name],
            worker=[worker[row] for row in rows],
            seconds=seconds[rows],
            peer_rating=rating[rows],
            quality=score[rows] if np.isnan(rank[rows]).all() else -rank[rows],
        )
        for name, rows in groups.items()
    ]
    return Trails(table, sentences)


def joined(parts: Sequence[Trails]) -> Trails:
    """Returns the rows and the sentences of tables with the same columns, one after another."""
    sentences, start = [], 0
    for part in parts:
        sentences += [dataclasses.replace(one, rows=one.rows + start) for one in part.sentences]
        start += len(part.table.frame)
    frame = pd.concat([part.table.frame for part in parts])
    return Trails(dataclasses.replace(parts[0].table, frame=frame), sentences)


def texts_of(sentences: Iterable[Sentence]) -> list[tuple[str, str]]:
    """Returns the source and the text of every version."""
    return [(sentence.source, text) for sentence in sentences for text in sentence.text]


def as_tensors(sentences: Sequence[Sentence]) -> dict[str, np.ndarray]:
    """Pads sentences into the inputs of the ranker's `serving_default` signature."""
    count = np.array([len(sentence) for sentence in sentences], dtype=np.int32)
    tensors = {"source": np.array([sentence.source for sentence in sentences], dtype=object), "count": count}
    for name, padding, dtype in (
        ("text", "", object),
        ("parent", -1, np.int32),
        ("worker", "", object),
        ("seconds", np.nan, np.float32),
        ("peer_rating", np.nan, np.float32),
    ):
        tensors[name] = np.full((len(sentences), count.max(initial=0)), padding, dtype=dtype)
        for row, sentence in zip(tensors[name], sentences, strict=True):
            row[: len(sentence)] = getattr(sentence, name)
    return tensors


def _without_totals(table: tables.Table) -> tables.Table:
    """A last row that has no texts, and belongs to no sentence, is a spreadsheet's row of totals."""
    names = table.names("sentence_id")
    has_texts = not names or any(table.column(name)[-1].strip() for name in ("source", "text"))
    if has_texts or (names[-1] and names[-1] in names[:-1]) or len(names) == 1:
        return table
    return dataclasses.replace(table, frame=table.frame.iloc[:-1])


def _rows_by_sentence(table: tables.Table) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for row, name in enumerate(table.names("sentence_id")):
        if not name:
            raise UserError(f"{table.place(row)}: sentence_id is empty. Every version needs one.")
        groups.setdefault(name, []).append(row)
        if len(groups[name]) > MAX_VERSIONS:
            raise UserError(
                f"{table.place(row)}: sentence {name!r} has more versions than the limit of "
                f"{MAX_VERSIONS:,}. Drop its oldest ones."
            )
    return groups


def _in_submission_order(table: tables.Table, groups: dict[str, list[int]]) -> dict[str, np.ndarray]:
    """Sorts the rows that have a time among themselves; a row without one keeps its place."""
    readings = cells.time_readings(table, "timestamp") if table.has("timestamp") else []
    ordered = {}
    for name, listed in groups.items():
        ordered[name] = rows = np.array(listed)
        if readings:
            timed = ~np.isnan(readings[0][rows])
            first, *others = (
                rows[timed][np.argsort(times[rows[timed]], kind="stable")] for times in readings
            )
            if any((other != first).any() for other in others):
                raise UserError(
                    f"{table.place(rows[timed][0])}: the order of sentence {name!r} depends on whether its "
                    "timestamps put the day or the month first. Write them like 2024-12-31 13:45:00."
                )
            rows[timed] = first
    return ordered


def _parents(table: tables.Table, groups: dict[str, np.ndarray], ids: list[str]) -> dict[str, np.ndarray]:
    row_of: dict[str, int] = {}
    for row, name in enumerate(ids):
        if name and row_of.setdefault(name, row) != row:
            raise UserError(
                f"{table.place(row)}: translation_id {name!r} is repeated from {table.unit} "
                f"{table.frame.index[row_of[name]]}. Give each version its own."
            )
    if not table.has("parent_id"):
        return {name: np.arange(len(rows)) - 1 for name, rows in groups.items()}
    parent_ids, parents = table.names("parent_id"), {}
    for name, rows in groups.items():
        index = {ids[row]: i for i, row in enumerate(rows)} | {"": -1}
        for row in rows:
            if (wanted := parent_ids[row]) not in index:
                problem = "belongs to another sentence" if wanted in row_of else "is no row's translation_id"
                raise UserError(
                    f"{table.place(row)}: parent_id {wanted!r} {problem}. Name a version of the same "
                    "sentence, or leave the cell empty for a root."
                )
        parents[name] = parent = np.array([index[parent_ids[row]] for row in rows])
        top = ancestry.roots(np.where(parent < 0, np.arange(len(rows)), parent))
        if (in_cycle := parent[top] >= 0).any():
            row = rows[top[in_cycle].min()]
            raise UserError(
                f"{table.place(row)}: {ids[row]!r} is its own ancestor, as its parent_id links form a cycle. "
                "Empty the parent_id of the version that came first."
            )
    return parents


def _one_source(table: tables.Table, sources: list[str], rows: np.ndarray) -> str:
    """Spreadsheets often give the source on a sentence's first row only."""
    filled = [row for row in rows if sources[row].strip()] or [rows[0]]
    for row in filled:
        if sources[row] != sources[filled[0]] and sources[row].split() != sources[filled[0]].split():
            raise UserError(
                f"{table.place(row)}: the source differs from that on {table.unit} "
                f"{table.frame.index[filled[0]]}, with the same sentence_id. Give each source its own id."
            )
    return sources[filled[0]]
