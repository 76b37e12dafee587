"""JSON Lines: one object a line."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from configs.errors import UserError
from corpora.files import read_lines
from corpora.tables import table
from corpora.tables.table import Table


def read(path: Path, required: Sequence[str], encoding: str, size: int | None) -> Iterator[Table]:
    lines = enumerate(read_lines(path, encoding), start=1)
    return (_table(str(path), part, required) for part in table.in_parts(lines, size))


def _table(name: str, lines: Iterable[tuple[int, str]], required: Sequence[str]) -> Table:
    # Each key as typed, to the first spelling of its column.
    columns: dict[str, str] = {}
    spellings: dict[str, str] = {}
    rows = []
    for number, line in lines:
        if not line.strip():
            continue
        record = parse_line(line, f"{name}, line {number}")
        for key in [key for key in record if key not in columns]:
            columns[key] = spellings.setdefault(table.canonical(key), key)
        cells = {columns[key]: value for key, value in record.items()}
        if len(cells) < len(record):
            raise UserError(f"{name}, line {number}: two keys differ only in spelling. Keep one.")
        if any(spellings.get(column) not in cells for column in required):
            table.find_header(name, [(number, list(record) or ["nothing"])], required)
        rows.append((number, cells))
    header = list(spellings.values()) or list(required)
    return table.from_rows(name, header, ((number, list(map(cells.get, header))) for number, cells in rows))


def parse_line(line: str, place: str) -> dict[str, Any]:
    """Nested values, and whole numbers past 64 bits, become text, which every format can hold."""
    try:
        record = json.loads(line, parse_int=lambda digits: int(digits) if len(digits) < 19 else digits)
        record = {key: table.cell_text(v) if isinstance(v, list | dict) else v for key, v in record.items()}
        orjson.dumps(record)
    except TypeError as error:
        raise UserError(f"{place}: holds half of a surrogate pair, which is not text. Remove it.") from error
    except (ValueError, RecursionError, AttributeError) as error:
        raise UserError(f"{place}: not a JSON object. Write one object a line.") from error
    return record


def write(records: Iterable[Mapping[str, Any]], stream: BinaryIO) -> None:
    stream.writelines(map(line_of, records))


def line_of(record: Mapping[str, Any]) -> bytes:
    line = orjson.dumps(record, str, option=orjson.OPT_APPEND_NEWLINE)
    if not line.isascii():
        # JSON allows these in a string, but many readers end a line at them.
        for character in "\x85\u2028\u2029":
            line = line.replace(character.encode(), json.dumps(character)[1:-1].encode())
    return line
