"""Reads numbers, times and verdicts from a table's text cells, in the spellings that people use."""

import re
import unicodedata
import warnings

import numpy as np
import pandas as pd

from configs.errors import UserError
from corpora.tables.table import Table

# The words for a verdict, each with the chance that the translation is wrong.
VERDICTS = {
    **dict.fromkeys(("right", "correct", "ok", "good", "pass", "not"), 0.0),
    **dict.fromkeys(("wrong", "incorrect", "error", "bad", "fail", "err"), 1.0),
}
_UNKNOWN = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_PLAIN = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
# Reads as a decimal comma and as a thousands separator alike.
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_LARGEST = 1e30


def numbers(table: Table, column: str) -> np.ndarray:
    """Returns a column's numbers, with NaN for unknown ones. The whole column has one decimal mark."""
    typed = table.column(column)
    cells = [re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", cell)).replace("−", "-") for cell in typed]
    mark = _decimal_mark(table, column, cells)
    values = np.full(len(cells), np.nan)
    for row, cell in enumerate(cells):
        if cell.lower() in _UNKNOWN:
            continue
        if _GROUPED[mark].fullmatch(cell):
            cell = cell.replace("," if mark == "." else ".", "")
        cell = cell.replace(mark, ".")
        if not _PLAIN.fullmatch(cell) or abs(float(cell)) > _LARGEST:
            raise UserError(
                f"{table.place(row)}: {column} is {typed[row]!r}. Give a number, or leave the cell empty."
            )
        values[row] = float(cell)
    return values


def _decimal_mark(table: Table, column: str, cells: list[str]) -> str:
    with_comma = [row for row, cell in enumerate(cells) if "," in cell]
    if not all(_GROUPED["."].fullmatch(cells[row]) for row in with_comma):
        return ","
    if any("." in cell for cell in cells) or not all(_EITHER.fullmatch(cells[row]) for row in with_comma):
        return "."
    if with_comma and not table.decimal_comma:
        raise UserError(
            f"{table.place(with_comma[0])}: the comma in {column} {cells[with_comma[0]]!r} could mark "
            "decimals or thousands. Write decimals with a point, and thousands with no separator."
        )
    return ","


def time_readings(table: Table, column: str) -> list[np.ndarray]:
    """Returns each way to read a column as numbers that sort by time, with NaN for unknown times.

    There are two ways when nothing tells whether the day or the month comes first.
    """
    cells = pd.Series([" ".join(cell.split()) for cell in table.column(column)], dtype=object)
    known = ~cells.str.lower().isin(_UNKNOWN)
    if all(
        re.fullmatch(r"[-+\d,eE]*(\.\d*)?", cell) and not re.search(r"\d-", cell) for cell in cells[known]
    ):
        return [numbers(table, column)]
    parts = cells.str.extract(r"^(\d{1,2})([./-]) ?(\d{1,2})[./-] ?(\d{4}|\d{2})\b(.*)")
    numeric = parts[0].notna()
    year = parts[3].where(parts[3].str.len() == 4, "20" + parts[3])
    # Dates with dots put the day first wherever they are used.
    orders = [(2, 0)] if (parts[1] == ".").any() or not numeric.any() else [(2, 0), (0, 2)]
    readings = []
    for month, day in orders:
        spelled = cells.where(~numeric, year + "-" + parts[month] + "-" + parts[day] + parts[4])
        with warnings.catch_warnings(action="ignore"):
            times = pd.to_datetime(spelled.where(known), utc=True, format="mixed", errors="coerce")
        seconds = (times - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
        readings.append(seconds.where(~(numeric & (parts[month].astype(float) > 12))).to_numpy())
    unread = [np.flatnonzero(np.isnan(reading) & known) for reading in readings]
    if all(len(rows) for rows in unread):
        row = min(unread, key=len)[0]
        raise UserError(f"{table.place(row)}: {column} is {cells[row]!r}. Write it like 2024-12-31 13:45:00.")
    return [reading for reading, rows in zip(readings, unread, strict=True) if not len(rows)]
