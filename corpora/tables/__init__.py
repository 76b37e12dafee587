"""Tables as people save them. The ending of a file's name picks its format."""

import codecs
import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from configs.errors import UserError
from configs.reading import PLAIN, Reading
from corpora.files import replacing
from corpora.tables import json_lines, review_store, separated, workbook
from corpora.tables.table import Table, as_rows, canonical

ENDINGS = (".csv", ".tsv", ".jsonl", ".xlsx")
# The store of `postedit review` is read like a table, but only that command writes it.
READ_ENDINGS = (*ENDINGS, review_store.ENDING)


def read_table(path: Path, required: Sequence[str], reading: Reading = PLAIN) -> Table:
    """Reads the table whose header holds the `required` columns."""
    [table] = read_parts(path, required, reading, None)
    return table


def read_parts(path: Path, required: Sequence[str], reading: Reading, rows: int | None) -> Iterator[Table]:
    """Yields a table in parts of about so many rows. A workbook is always one part."""
    ending = path.suffix.lower()
    if ending not in READ_ENDINGS:
        raise UserError(f"{path}: not a table. Its name must end in {', '.join(READ_ENDINGS)}.")
    renamed = {name: canonical(own) for name, own in reading.columns.items()}
    required = [renamed.get(name, name) for name in required]
    parts: Iterable[Table]
    if ending == ".xlsx":
        parts = [workbook.read(path, required)]
    elif ending == review_store.ENDING:
        parts = [review_store.read(path, required)]
    else:
        parts = (json_lines if ending == ".jsonl" else separated).read(path, required, reading.encoding, rows)
    missing = set(renamed)
    for part in parts:
        part = dataclasses.replace(part, renamed=renamed)
        missing = {name for name in missing if not part.has(name)}
        yield part
    if missing:
        raise UserError(
            f"{path}: no column called {reading.columns[min(missing)]!r}. Mend --column {min(missing)}."
        )


def write_table(frame: pd.DataFrame, path: Path) -> None:
    write_rows(as_rows(frame), path)


def write_rows(rows: Iterator[Sequence[Any]], path: Path, is_for_an_editor: bool = False) -> None:
    """The first row is the header. An editor's CSV gets the byte-order mark by which Excel knows UTF-8."""
    ending = path.suffix.lower()
    with replacing(path) as scratch, scratch.open("wb") as stream:
        if ending == ".xlsx":
            workbook.write(rows, stream, str(path))
        elif ending == ".jsonl":
            header = next(rows)
            if len(set(header)) < len(header):
                raise UserError(f"{path}: two columns have the same name, which JSON cannot hold. Write CSV.")
            json_lines.write((dict(zip(header, row, strict=True)) for row in rows), stream)
        else:
            if is_for_an_editor and ending == ".csv":
                stream.write(codecs.BOM_UTF8)
            separated.write(rows, stream, "\t" if ending == ".tsv" else ",")
