"""CSV and TSV. Every cell is text, as typed."""

import csv
import io
import re
from collections.abc import Sequence
from typing import BinaryIO

import pandas as pd

from configs.errors import UserError
from corpora.files import split_lines
from corpora.tables import table
from corpora.tables.table import MAX_TITLE_ROWS, Row, Table

# A table that postedit wrote has one of these columns. In any other, a leading apostrophe is just text.
_OWN_COLUMNS = {"predicted_rank", "simulated"}
# What a spreadsheet would run, behind any apostrophes that look as if they guarded it.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[-+]\d+([.,]\d+)?([eE][-+]?\d+)?")
_LINE_END = re.compile(r"\r\n|\r|\n")


def read(name: str, text: str, required: Sequence[str]) -> Table:
    """The header tells the separator: it is the first line that, split somehow, has the required columns."""
    if "\0" in text.partition("\n")[0]:
        raise UserError(f"{name}, line 1: not text in this encoding. Name the right one with --encoding.")
    csv.field_size_limit(2**31 - 1)
    head = _LINE_END.split(text, MAX_TITLE_ROWS + 1)[: MAX_TITLE_ROWS + 1]
    readings = [
        (separator, (number, next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])))
        for number, line in enumerate(head, start=1)
        for separator in ",;\t|"
    ]
    separator, (line, header) = readings[table.find_header(name, [row for _, row in readings], required)]
    body = [*_LINE_END.split(text, line), ""][line]
    padded = f"{separator} " in head[line - 1] and separator != "\t"
    rows = _tab_rows(name, body, line, len(header)) if separator == "\t" else None
    rows = list(table.data_rows(rows or _quoted_rows(name, body, line, separator, padded), header))
    columns = list(map(table.canonical, header))
    needed = max(map(columns.index, required))
    if short := next((number for number, cells in rows if len(cells) <= needed), None):
        raise UserError(
            f"{name}, line {short}: the row ends before its {columns[needed]} cell. Put quotation marks "
            "around a cell that holds a line break, or remove the line."
        )
    if _OWN_COLUMNS.intersection(columns):
        header = list(map(_unguarded, header))
        rows = [(number, list(map(_unguarded, cells))) for number, cells in rows]
    return table.from_rows(name, header, rows, decimal_comma=separator == ";")


def write(frame: pd.DataFrame, stream: BinaryIO, separator: str = ",") -> None:
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    rows = ([_guarded(table.cell_text(cell)) for cell in row] for row in table.as_rows(frame))
    csv.writer(text, delimiter=separator).writerows(rows)
    text.detach()


def _guarded(cell: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running the text."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _quoted_rows(name: str, body: str, offset: int, separator: str, padded: bool = False) -> list[Row]:
    reader = csv.reader(
        io.StringIO(body, newline=""), delimiter=separator, strict=True, skipinitialspace=padded
    )
    rows, line = [], offset + 1
    try:
        for cells in reader:
            rows.append((line, cells))
            line = offset + reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f'{name}, line {line}: a quoted cell is not closed properly ({error}). Write a " inside a '
            'quoted cell as "".'
        ) from error
    return rows


def _tab_rows(name: str, body: str, offset: int, width: int) -> list[Row] | None:
    """Returns the rows of a tab-separated file whose quotation marks are text, or else None.

    Spreadsheets quote cells and research tools do not. Quotes are text when every line is a whole row,
    and reading them as quoting would fail or join cells.
    """
    plain = [(number, line.split("\t")) for number, line in enumerate(split_lines(body), offset + 1)]
    if any(len(cells) != width and not table.is_blank(cells) for _, cells in plain):
        return None
    try:
        quoted = _quoted_rows(name, body, offset, "\t")
    except UserError:
        return plain
    shapes = [[len(cells) for _, cells in rows if len(cells) > 1] for rows in (plain, quoted)]
    return None if shapes[0] == shapes[1] and len(plain) == len(quoted) else plain
