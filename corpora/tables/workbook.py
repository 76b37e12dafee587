"""Excel workbooks. openpyxl is slow to import, so it waits until one is met."""

import itertools
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from configs.errors import UserError
from corpora.tables import table
from corpora.tables.table import MAX_TITLE_ROWS, Row, Table

MAX_UNPACKED_BYTES = 2**30
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_576, 32_767
_WIDEST = 50
_TEXT_FORMAT = "@"
# A workbook spells these as _xHHHH_: what XML cannot hold, and text that looks like such a spelling.
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPED = re.compile("_x(00[01][0-9A-F]|005F|D[89A-F][0-9A-F]{2}|FFF[EF])_", re.IGNORECASE)


def read(path: Path, required: Sequence[str]) -> Table:
    """Reads the first sheet that has the required columns."""
    if not path.is_file():
        raise UserError(f"{path}: no such file.")
    try:
        sheets = list(_sheets(path))
    except UserError:
        raise
    except Exception as error:  # A damaged workbook fails with whatever its first broken part raises.
        raise UserError(f"{path}: not a readable workbook ({error}). Save it again as .xlsx.") from error
    heads = [(rows, row) for rows in sheets for row in rows[: MAX_TITLE_ROWS + 1]]
    rows, (line, header) = heads[table.find_header(str(path), [row for _, row in heads], required)]
    body = list(table.data_rows(rows[line:], header))
    # A sheet's rows end at their last cell, so a column of notes with no name can reach past the header.
    unnamed = max((len(cells) - len(header) for _, cells in body), default=0)
    return table.from_rows(str(path), [*map(table.cell_text, header), *[""] * unnamed], body, unit="row")


def _sheets(path: Path) -> Iterator[list[Row]]:
    import openpyxl

    def restored(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        # Only what XML cannot hold is ever escaped, so `_x0020_` is as it was typed.
        plain = _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
        return plain.encode("utf-16", "surrogatepass").decode("utf-16")

    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UserError(f"{path}: unpacks to more than the limit of 1 GiB. Save it as CSV.")
    with path.open("rb") as stream:
        for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Some programs declare a size that cuts rows off.
            yield [(number, list(map(restored, row))) for number, row in enumerate(sheet.values, start=1)]


def extras(path: Path) -> list[str]:
    """Names what a readable workbook holds beyond one table of values."""
    import openpyxl

    found, used = [], []
    with path.open("rb") as stream:
        for sheet in openpyxl.load_workbook(stream, read_only=True).worksheets:
            sheet.reset_dimensions()
            cells = [cell for row in sheet.rows for cell in row if cell.value is not None]
            if formula := next((cell for cell in cells if cell.data_type == "f"), None):
                found.append(f"a formula in {formula.coordinate}")
            if cells:
                used.append(sheet.title)
    if len(used) > 1:
        found.append(f"several worksheets ({', '.join(used)})")
    with zipfile.ZipFile(path) as archive:
        if any("comment" in name.lower() for name in archive.namelist()):
            found.append("comments on cells")
    return found


def write(rows: Iterable[Sequence[Any]], stream: BinaryIO, name: str) -> None:
    """The header stays in view and has filters, and long text wraps.

    Text and empty cells are formatted as text, so that what is typed there stays as it is typed.
    """
    import openpyxl

    escaped = [
        [_NOT_XML.sub(_escape, v) if isinstance(v, str) else v for v in row]
        for row in itertools.islice(rows, _SHEET_ROWS + 1)
    ]
    sizes = [max(len(str(value)) for value in column) for column in zip(*escaped, strict=True)]
    if len(escaped) > _SHEET_ROWS or max(sizes, default=0) > _CELL_CHARACTERS:
        raise UserError(f"{name}: too many rows, or too long a cell, for a workbook. Write CSV.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    letters = [openpyxl.utils.get_column_letter(number + 1) for number in range(len(sizes))]
    for letter, size, column in zip(letters, sizes, zip(*escaped, strict=True), strict=True):
        sheet.column_dimensions[letter].width = min(size + 4, _WIDEST)
        if all(value is None or isinstance(value, str) for value in column):
            sheet.column_dimensions[letter].number_format = _TEXT_FORMAT
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", f"A1:{letters[-1]}{len(escaped)}"
    wrapped = openpyxl.styles.Alignment(wrap_text=True)
    for row in escaped:
        cells = [openpyxl.cell.WriteOnlyCell(sheet, value) for value in row]
        for cell, value in zip(cells, row, strict=True):
            if value is None or isinstance(value, str):
                cell.number_format = _TEXT_FORMAT
            if isinstance(value, str):
                cell.data_type = "s"  # Not a formula or an error code, whatever it starts with.
                if len(value) > _WIDEST:
                    cell.alignment = wrapped
        sheet.append(cells)
    book.save(stream)


def _escape(found: re.Match[str]) -> str:
    return f"_x{ord(found[0]):04X}_"
