"""Writes tables and tags. The ending of a file's name picks its format."""

import csv
import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import orjson
import pandas as pd

from configs.errors import UserError
from corpora import tables
from corpora.files import check_writable, replacing

TAG_ENDINGS = (".jsonl", ".tags", ".hter")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")
# A workbook spells these as _xHHHH_: what XML cannot hold, and text that looks like such a spelling.
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767


def output_path(name: str, endings: Sequence[str], inputs: Iterable[str | Path] = ()) -> Path:
    """Checks an `--output` before any work is done. `inputs` are files that it would lose data to replace."""
    path = Path(name)
    if path.suffix.lower() not in endings:
        raise UserError(f"{name}: cannot write this format. End the name in {', '.join(endings)}.")
    check_writable(path)
    if path.exists() and any(Path(file).exists() and path.samefile(file) for file in inputs):
        raise UserError(f"{name}: is an input of this command, and would be lost. Choose another --output.")
    return path


def write_tags(records: Iterable[Mapping[str, Any]], path: Path) -> None:
    with replacing(path) as scratch, scratch.open("wb") as stream:
        if path.suffix.lower() == ".tags":
            stream.writelines(f"{' '.join(record['tags'])}\n".encode() for record in records)
        elif path.suffix.lower() == ".hter":
            stream.writelines(f"{record['hter']:.6f}\n".encode() for record in records)
        else:
            write_json_lines(records, stream)


def write_json_lines(records: Iterable[Mapping[str, Any]], stream: BinaryIO) -> None:
    for record in records:
        line = orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
        if not line.isascii():
            # JSON allows these in a string, but many readers end a line at them.
            for character in "\x85\u2028\u2029":
                line = line.replace(character.encode(), json.dumps(character)[1:-1].encode())
        stream.write(line)


def write_json(value: Mapping[str, Any], path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(without_nan(value), indent=2) + "\n", encoding="utf-8")


def without_nan(value: Any) -> Any:
    """JSON has no NaN, so an undefined metric is null."""
    if isinstance(value, Mapping):
        return {key: without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_nan(item) for item in value]
    return None if isinstance(value, float) and math.isnan(value) else value


def write_table(frame: pd.DataFrame, path: Path) -> None:
    ending = path.suffix.lower()
    with replacing(path) as scratch:
        if ending == ".xlsx":
            _write_workbook(frame, scratch, path)
        elif ending == ".jsonl":
            if frame.columns.has_duplicates:
                raise UserError(f"{path}: two columns have the same name, which JSON cannot hold. Write CSV.")
            with scratch.open("wb") as binary:
                write_json_lines(frame.to_dict("records"), binary)
        else:
            with scratch.open("w", encoding="utf-8", newline="") as stream:
                write_separated(frame, stream, "\t" if ending == ".tsv" else ",")


def write_separated(frame: pd.DataFrame, stream: TextIO, separator: str = ",") -> None:
    """Text that a spreadsheet would run gets an apostrophe in front, which the reader takes off again."""
    writer = csv.writer(stream, delimiter=separator)
    for row in _rows(frame):
        cells = map(tables.cell_text, row)
        writer.writerow(f"'{c}" if tables.FORMULA.match(c) and not _NUMBER.fullmatch(c) else c for c in cells)


def _write_workbook(frame: pd.DataFrame, scratch: Path, path: Path) -> None:
    import openpyxl  # Slow to import, and few commands need it.

    rows = [[_NOT_XML.sub(_escape, v) if isinstance(v, str) else v for v in row] for row in _rows(frame)]
    if len(frame) > _SHEET_ROWS or any(len(str(value)) > _CELL_CHARACTERS for row in rows for value in row):
        raise UserError(f"{path}: too many rows, or too long a cell, for a workbook. Write CSV.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        cells = [openpyxl.cell.WriteOnlyCell(sheet, value) for value in row]
        for cell, value in zip(cells, row, strict=True):
            if isinstance(value, str):
                cell.data_type = "s"  # Not a formula or an error code, whatever it starts with.
        sheet.append(cells)
    book.save(scratch)


def _escape(found: re.Match[str]) -> str:
    return f"_x{ord(found[0]):04X}_"


def _rows(frame: pd.DataFrame) -> Iterator[Sequence[Any]]:
    yield list(frame.columns)
    yield from frame.astype(object).itertuples(index=False, name=None)
