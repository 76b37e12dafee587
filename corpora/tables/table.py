"""A table in memory, and finding its header among rows of cells."""

import dataclasses
import datetime
import functools
import itertools
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from configs.errors import UserError
from corpora.text import text_fault

MAX_TITLE_ROWS = 50
MAX_COLUMNS = 1_000

Item = TypeVar("Item")
Row = tuple[int, list[Any]]
"""A line's number and its cells."""


@dataclasses.dataclass(frozen=True)
class Table:
    """The user's own cells and column names. The frame's index holds the line numbers."""

    name: str
    frame: pd.DataFrame
    unit: str = "line"
    decimal_comma: bool = False
    # A documented column's name, to the canonical form of the user's own name for it.
    renamed: Mapping[str, str] = dataclasses.field(default_factory=dict)

    def has(self, column: str) -> bool:
        return self.renamed.get(column, column) in self._names

    def column(self, column: str) -> list[str]:
        """Returns a column as text, by its documented name; a column that is absent is all empty."""
        return list(map(cell_text, self.values(column)))

    def values(self, column: str) -> list[Any]:
        """Returns a column's cells with the types that its file gives them."""
        column = self.renamed.get(column, column)
        if (count := self._names.count(column)) > 1:
            raise UserError(f"{self.name}: {count} columns are called {column!r}. Keep one.")
        if not count:
            return [""] * len(self.frame)
        return self._cells[:, self._names.index(column)].tolist()

    # pandas takes longer to find a column than a small table takes to read.

    @functools.cached_property
    def _names(self) -> list[str]:
        return list(map(canonical, self.frame.columns))

    @functools.cached_property
    def _cells(self) -> np.ndarray:
        return self.frame.to_numpy(object)

    def names(self, column: str) -> list[str]:
        return list(map(name_of, self.column(column)))

    def place(self, row: int) -> str:
        return f"{self.name}, {self.unit} {self.frame.index[row]}"

    def check_texts(self, columns: Sequence[str]) -> None:
        """Refuses a cell that no model can take."""
        for column in columns:
            for row, cell in enumerate(self.column(column)):
                if fault := text_fault(cell):
                    raise UserError(f"{self.place(row)}: {column} {fault}")


def name_of(cell: str) -> str:
    """Returns a cell as an id. pandas saves whole numbers as 7.0 once a cell beside them is empty."""
    name = cell.strip()
    return name[:-2] if name.endswith(".0") and name[:-2].isdecimal() else name


@functools.lru_cache(4096, typed=True)
def canonical(column: object) -> str:
    """Maps `Post-Edit`, `post edit` and `postEdit` to `post_edit`."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", str(column).strip())
    return re.sub(r"[\s_-]+", "_", name).lower()


def cell_text(value: Any) -> str:
    """Spells a typed cell as it would be typed: nothing for a missing value, and 1 for 1.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False)
    if pd.isna(value) is True:
        return ""
    if isinstance(value, datetime.date):
        return value.isoformat()
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def from_frame(frame: pd.DataFrame, required: Sequence[str]) -> Table:
    find_header("the data frame", [(1, list(frame.columns))], required)
    return Table("the data frame", frame, unit="row")


def from_rows(name: str, header: Sequence[str], rows: Iterable[Row], **details: Any) -> Table:
    """Pads short rows, and drops the columns that have neither a name nor a cell."""
    if len(header) > MAX_COLUMNS:
        raise UserError(f"{name}: {len(header):,} columns are past the limit of {MAX_COLUMNS:,}.")
    lines, body, width = [], [], len(header)
    for line, cells in rows:
        if not is_blank(cells[width:]):
            raise UserError(
                f"{name}, line {line}: {len(cells)} cells under {width} columns. Name every column, and put "
                "quotation marks around a cell that holds the separator."
            )
        lines.append(line)
        body.append(cells[:width] + [None] * (width - len(cells)))
    frame = pd.DataFrame(body, index=lines, columns=header, dtype=object)
    used = [i for i, column in enumerate(header) if column.strip() or not is_blank(frame.iloc[:, i])]
    return Table(name, frame.iloc[:, used], **details)


def in_parts(rows: Iterator[Item], size: int | None) -> Iterator[list[Item]]:
    """Yields at least one part, so that a table with no rows still has its header."""
    yield list(itertools.islice(rows, size))
    while part := list(itertools.islice(rows, size)):
        yield part


def as_rows(frame: pd.DataFrame) -> Iterator[Sequence[Any]]:
    """Yields the header and then each row, as plain Python values."""
    yield list(frame.columns)
    yield from frame.astype(object).itertuples(index=False, name=None)


def data_rows(rows: Iterable[Row], header: Sequence[Any]) -> Iterator[Row]:
    """Passes over a sheet's empty rows, and its header where it is repeated."""
    return ((line, cells) for line, cells in rows if not is_blank(cells) and cells != header)


def is_blank(cells: Iterable[Any]) -> bool:
    return not any(cell_text(cell).strip() for cell in cells)


def find_header(name: str, candidates: Sequence[Row], required: Sequence[str]) -> int:
    """Returns the index of the first candidate that names every required column."""
    missing = [[column for column in required if column not in map(canonical, c)] for _, c in candidates]
    if all(is_blank(cells) for _, cells in candidates):
        raise UserError(f"{name}: is empty. It needs the columns {', '.join(required)}.")
    best = min(range(len(missing)), key=lambda i: (len(missing[i]), len(candidates[i][1]) < 2))
    if missing[best]:
        line, cells = candidates[best]
        found = " ".join(", ".join(map(cell_text, cells))[:200].split())
        raise UserError(
            f"{name}, line {line}: no column called {' or '.join(map(repr, missing[best]))}; "
            f"found: {found}. Add it, or name yours with --column."
        )
    return best
