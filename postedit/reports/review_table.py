"""The table that an editor fills in. Writing it again keeps what they have typed."""

import collections
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from configs.errors import UserError
from corpora.corrections.matching import folded
from corpora.corrections.rows import read_sheet
from corpora.segments import Reviewed, Segment, Tagged
from corpora.tables import workbook
from corpora.tables.table import canonical, cell_text
from postedit.checking.verdicts import shown_in
from postedit.reports import marks

_TEXTS = ("id", "source", "translation")
_EDITS = ("post_edit", "hter", "route", "checks", "suspect_words", "marked")
_ERRORS = ("error_probability", "spans", "verdict")
_FINDINGS = (
    "file",
    "line",
    *_TEXTS,
    "post_edit",
    "verdict",
    "findings",
    "error_probability",
    "spans",
    "note",
    "language",
    "reason",
)
_FILLED_IN = ("post_edit", "verdict", "reason")

Row = dict[str, Any]
_Waiting = dict[tuple[str, ...], collections.deque[int]]


class Earlier:
    """The cells that people filled in the table that is about to be replaced, their own columns included.

    They go to the new row that shows the same string with the same texts. Any other row that was typed in
    stays as it is, after the new ones.
    """

    def __init__(self, path: Path, renumbers: bool = False) -> None:
        """`renumbers` says that ids may be the numbers of a corpus's lines, which an added line shifts."""
        rows, self.columns = _read(path)
        self._renumbers = renumbers
        self._keys = set(map(_key, rows))
        self._notes = {_key(row): cell_text(row.get("note", "")) for row in rows}
        self._unplaced = {number: row for number, row in enumerate(rows) if self._typed(row)}
        self._by_key: _Waiting = collections.defaultdict(collections.deque)
        self._by_texts: _Waiting = collections.defaultdict(collections.deque)
        for number, row in self._unplaced.items():
            self._by_key[_key(row)].append(number)
            if renumbers and cell_text(row.get("id", "")).isdecimal():
                self._by_texts[_key(row | {"id": ""})].append(number)

    def cells(self, new: Row) -> Row:
        is_exact = _key(new) in self._keys or not self._renumbers
        waiting = self._by_key[_key(new)] if is_exact else self._by_texts[_key(new | {"id": ""})]
        for number in waiting:
            if number in self._unplaced and _has_seen(self._unplaced[number], new):
                waiting.remove(number)
                return self._typed(self._unplaced.pop(number))
        return {}

    def note(self, new: Row) -> str:
        """The note is the developer's, but its column invites an editor's remarks, and those stay."""
        old, own = self._notes.get(_key(new), ""), new.get("note") or ""
        if folded(own).strip() in folded(old):
            return old
        return own if folded(old).strip() in folded(own) else f"{own}\n{old}"

    def unplaced(self) -> Iterable[Row]:
        return self._unplaced.values()

    def _typed(self, row: Row) -> Row:
        return {name: row[name] for name in self.columns if cell_text(row[name])}


def _key(row: Row) -> tuple[str, ...]:
    return tuple(folded(cell_text(row.get(name, ""))) for name in ("file", *_TEXTS))


def _has_seen(old: Row, new: Row) -> bool:
    """A verdict is on the findings that its row showed, so it does not pass to a row with others."""
    if not cell_text(old.get("verdict", "")).strip():
        return True
    before, now = (shown_in(folded(cell_text(row.get("findings", "")))) for row in (old, new))
    return set(now) <= set(before)


def rows(reviewed: Iterable[Reviewed], finds_errors: bool, earlier: Earlier) -> Iterator[Sequence[object]]:
    """Once `post_edit` or `verdict` is filled, the table is a corpus to train on."""
    made = ((segment, _tagged_row(segment, record)) for segment, record in reviewed)
    return _table([*_TEXTS, *(_ERRORS if finds_errors else ()), *_EDITS], made, earlier)


def finding_rows(made: Iterable[tuple[Segment, Row]], earlier: Earlier) -> Iterator[Sequence[object]]:
    return _table(_FINDINGS, made, earlier)


def _tagged_row(segment: Segment, record: Tagged) -> Row:
    parts = marks.tagged(segment.translation, record)
    return {
        **record,
        "spans": marks.sentences(marks.span_lists(segment, record.get("spans", ()))),
        "checks": "; ".join(record["checks"]),
        "suspect_words": " | ".join(marks.suspect_phrases(record)),
        "marked": "".join(f"[{text or '+'}]" if bad else text for text, bad in parts),
    }


def _table(
    columns: Sequence[str], made: Iterable[tuple[Segment, Row]], earlier: Earlier
) -> Iterator[Sequence[object]]:
    header = list(dict.fromkeys([*columns, *earlier.columns]))
    yield header
    for segment, row in made:
        texts = {name: getattr(segment, name) for name in (*_TEXTS, "post_edit")}
        row = row | texts
        if "note" in columns:
            row["note"] = earlier.note(row)
        row |= earlier.cells(row)
        yield [row.get(name) for name in header]
    for row in earlier.unplaced():
        yield [row.get(name) for name in header]


def _read(path: Path) -> tuple[list[Row], list[str]]:
    """Returns a review table's rows, and those of its columns that people have typed in."""
    if not path.exists():
        return [], []
    try:
        frame = read_sheet(path, ("source", "translation", "post_edit")).frame
    except UserError as error:
        if not _may_be_a_sheet(path):
            return [], []
        raise UserError(
            f"{error} It may hold an editor's work, so it is not replaced; choose another --output."
        ) from error
    if path.suffix.lower() == ".xlsx" and (extras := workbook.extras(path)):
        raise UserError(
            f"{path}: has {' and '.join(extras)}, which writing it again would lose. Choose another --output."
        )
    own = (*_TEXTS, *_EDITS, *_ERRORS, *(_FINDINGS if "findings" in map(canonical, frame.columns) else ()))
    names = [canonical(name) if canonical(name) in own else name for name in frame.columns]
    if twice := [name for name, count in collections.Counter(names).items() if count > 1]:
        called = f"are called {twice[0]!r}" if twice[0] else "have no name"
        raise UserError(
            f"{path}: several columns {called}, so writing it again would lose one. Give each its own name."
        )
    # A cell keeps its type, so that a text which became a date is still refused for it.
    found = [dict(zip(names, row, strict=True)) for row in frame.itertuples(index=False)]
    typed = (name for name in names if name in _FILLED_IN or name not in own)
    return found, [name for name in typed if any(cell_text(row[name]).strip() for row in found)]


def _may_be_a_sheet(path: Path) -> bool:
    """A workbook is a ZIP archive, in which no header can be seen."""
    with path.open("rb") as stream:
        start = stream.read(200_000).replace(b"\0", b"")
    return start.startswith(b"PK\x03\x04") or b"post_edit" in start or b"findings" in start
