"""The table that an editor fills in. Writing it again keeps what they have typed."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from configs.errors import UserError
from corpora import tables
from corpora.segments import Reviewed, Segment, Tagged
from corpora.tables.table import canonical, cell_text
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
)
_FILLED_IN = ("post_edit", "verdict")

Row = dict[str, Any]


class Earlier:
    """The cells that people filled in the table that is about to be replaced, their own columns included."""

    def __init__(self, path: Path) -> None:
        self._rows, self.columns = _read(path)
        self._unplaced = {id(row): row for row in self._rows if any(row.get(name) for name in self.columns)}
        self._exact = {(row["file"], row["id"], row["source"], row["translation"]): row for row in self._rows}
        # A row may have been renumbered, or its text translated again.
        self._near = {
            (row["file"], name, row[name], row["source"]): row
            for row in self._unplaced.values()
            for name in ("id", "translation")
        }

    def cells(self, segment: Segment, file: str = "") -> Row:
        row = (
            self._exact.get((file, segment.id, segment.source, segment.translation))
            or self._near.get((file, "translation", segment.translation, segment.source))
            or self._near.get((file, "id", segment.id, segment.source))
            or {}
        )
        kept = {name: row[name] for name in self.columns if row.get(name)}
        # A verdict is on one translation, so its row stays as it is.
        if "verdict" in kept and row["translation"] != segment.translation:
            return {}
        self._unplaced.pop(id(row), None)
        return kept

    def unplaced(self) -> Iterable[Row]:
        return self._unplaced.values()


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
        row = row | texts | earlier.cells(segment, row.get("file", ""))
        yield [row.get(name) for name in header]
    for row in earlier.unplaced():
        yield [row.get(name) or None for name in header]


def _read(path: Path) -> tuple[list[Row], list[str]]:
    """Returns a review table's rows, and those of its columns that people have typed in."""
    if not path.exists():
        return [], []
    try:
        frame = tables.read_table(path, ("source", "translation", "post_edit")).frame
    except UserError as error:
        if b"post_edit" not in path.read_bytes().replace(b"\0", b"")[:100_000]:
            return [], []
        raise UserError(f"{error} It may hold an editor's work, so it is not replaced.") from error
    own = (*_TEXTS, *_EDITS, *_ERRORS, *(_FINDINGS if "findings" in map(canonical, frame.columns) else ()))
    names = [canonical(name) if canonical(name) in own else name for name in frame.columns]
    found = [
        {"id": "", "file": ""} | dict(zip(names, map(cell_text, row), strict=True))
        for row in frame.itertuples(index=False)
    ]
    typed = (name for name in names if name in _FILLED_IN or name not in own)
    return found, [name for name in typed if any(row[name].strip() for row in found)]
