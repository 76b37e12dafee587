"""CSV and TSV. Every cell is text, as typed."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from configs.errors import UserError
from configs.limits import MAX_UNIT_BYTES
from corpora.files import read_lines, without_end
from corpora.tables import table
from corpora.tables.table import MAX_TITLE_ROWS, Row, Table

# A table that postedit wrote has one of these columns. In any other, a leading apostrophe is just text.
_OWN_COLUMNS = {"predicted_rank", "simulated", "suspect_words", "findings", "is_current"}
# What a spreadsheet would run, behind any apostrophes that look as if they guarded it.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[-+]\d+([.,]\d+)?([eE][-+]?\d+)?")


def read(path: Path, required: Sequence[str], encoding: str, size: int | None) -> Iterator[Table]:
    """The header tells the separator: it is the first line that, split somehow, has the required columns."""
    name = str(path)
    csv.field_size_limit(MAX_UNIT_BYTES)
    head = list(itertools.islice(read_lines(path, encoding, any_end=True), MAX_TITLE_ROWS + 1)) or [""]
    if "\0" in head[0]:
        raise UserError(f"{name}, line 1: not text in this encoding. Name the right one with --encoding.")
    readings = [
        (
            separator,
            (number, next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])),
        )
        for number, line in enumerate(head, start=1)
        for separator in ",;\t|"
    ]
    separator, (line, header) = readings[table.find_header(name, [row for _, row in readings], required)]

    def body() -> Iterator[str]:
        return itertools.islice(read_lines(path, encoding, any_end=True), line, None)

    if separator == "\t" and _quotes_are_text(body, len(header)):
        rows = _plain_rows(body(), line)
    else:
        rows = _quoted_rows(
            name, body(), line, separator, f"{separator} " in head[line - 1] and separator != "\t"
        )
    columns = list(map(table.canonical, header))
    needed = max(map(columns.index, required))
    own = bool(_OWN_COLUMNS.intersection(columns))
    for part in table.in_parts(table.data_rows(rows, header), size):
        if short := next((number for number, cells in part if len(cells) <= needed), None):
            raise UserError(
                f"{name}, line {short}: the row ends before its {columns[needed]} cell. Put quotation marks "
                "around a cell that holds a line break, or remove the line."
            )
        if own:
            part = [(number, list(map(_unguarded, cells))) for number, cells in part]
        names = list(map(_unguarded, header)) if own else header
        yield table.from_rows(name, names, part, decimal_comma=separator == ";")


def write(rows: Iterable[Sequence[Any]], stream: BinaryIO, separator: str = ",") -> None:
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    try:
        csv.writer(text, delimiter=separator).writerows(
            [_guarded(table.cell_text(c)) for c in row] for row in rows
        )
    finally:
        text.detach()


def _guarded(cell: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running the text."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _quoted_rows(
    name: str, body: Iterable[str], offset: int, separator: str, padded: bool = False
) -> Iterator[Row]:
    reader = csv.reader(body, delimiter=separator, strict=True, skipinitialspace=padded)
    line = offset + 1
    try:
        for cells in reader:
            yield line, cells
            line = offset + reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f'{name}, line {line}: a quoted cell is not closed properly ({error}). Write a " inside a '
            'quoted cell as "".'
        ) from error


def _plain_rows(body: Iterable[str], offset: int) -> Iterator[Row]:
    """Splits at tabs and LF alone, so a lone CR is text."""
    number, parts = offset, []
    for line in body:
        parts.append(line)
        if not line.endswith("\r"):
            number += 1
            yield number, without_end("".join(parts)).split("\t")
            parts = []
    if parts:
        yield number + 1, "".join(parts).split("\t")


def _quotes_are_text(body: Callable[[], Iterator[str]], width: int) -> bool:
    """Spreadsheets quote the cells of a tab-separated file, and research tools do not.

    Quotes are text when every line is a whole row, and reading them as quoting would fail or join cells.
    """
    if any(len(cells) != width and not table.is_blank(cells) for _, cells in _plain_rows(body(), 0)):
        return False
    both = itertools.zip_longest(_plain_rows(body(), 0), _quoted_rows("", body(), 0, "\t"))
    try:
        return any(not a or not b or len(a[1]) != max(len(b[1]), 1) for a, b in both)
    except UserError:
        return True
