"""Tables as people save them. The ending of a file's name picks its format."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from configs.errors import UserError
from corpora.files import read_text, replacing
from corpora.tables import json_lines, separated, workbook
from corpora.tables.table import Table

ENDINGS = (".csv", ".tsv", ".jsonl", ".xlsx")


def read_table(path: Path, required: Sequence[str], encoding: str = "utf-8") -> Table:
    """Reads the table whose header holds the `required` columns."""
    ending = path.suffix.lower()
    if ending not in ENDINGS:
        raise UserError(f"{path}: not a table. Its name must end in {', '.join(ENDINGS)}.")
    if ending == ".xlsx":
        return workbook.read(path, required)
    return (json_lines if ending == ".jsonl" else separated).read(
        str(path), read_text(path, encoding), required
    )


def write_table(frame: pd.DataFrame, path: Path) -> None:
    ending = path.suffix.lower()
    if ending == ".jsonl" and frame.columns.has_duplicates:
        raise UserError(f"{path}: two columns have the same name, which JSON cannot hold. Write CSV.")
    with replacing(path) as scratch, scratch.open("wb") as stream:
        if ending == ".xlsx":
            workbook.write(frame, stream, str(path))
        elif ending == ".jsonl":
            json_lines.write(frame.to_dict("records"), stream)
        else:
            separated.write(frame, stream, "\t" if ending == ".tsv" else ",")
