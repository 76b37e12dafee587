"""Reads the store of `postedit review`, which has one view for TRAILS and one for a CORPUS."""

import contextlib
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from configs.errors import UserError
from corpora.files import check_size
from corpora.tables.table import Table, find_header

ENDING = ".sqlite"
# They stand in SQLite's header, as its `application_id` and its `user_version`.
APPLICATION, FORMAT_VERSION = int.from_bytes(b"pedt"), 2


def read(path: Path, required: Sequence[str]) -> Table:
    check_size(path)
    view = "trails" if "sentence_id" in required else "corpus"
    with refusing(path), contextlib.closing(sqlite3.connect(path, timeout=60)) as database:
        check_format(database, path)
        frame = as_frame(database.execute(f"SELECT * FROM {view}"))
    find_header(str(path), [(1, list(frame.columns))], required)
    return Table(str(path), frame, unit="row")


def as_frame(rows: sqlite3.Cursor) -> pd.DataFrame:
    cells = list(map(tuple, rows))
    names = [column[0] for column in rows.description]
    return pd.DataFrame(cells, index=range(1, len(cells) + 1), columns=names, dtype=object)


def check_format(database: sqlite3.Connection, path: Path) -> int:
    """Returns the store's format version. Every version has both views."""
    (application,), (version,) = (
        database.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
    )
    if application != APPLICATION:
        raise UserError(f"{path}: is no store of postedit review. Name another file.")
    if version > FORMAT_VERSION:
        raise UserError(f"{path}: has format version {version}, from a later release. Upgrade postedit.")
    return version


@contextlib.contextmanager
def refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise UserError(f"{path}: cannot be used as a store: {error}.") from error
