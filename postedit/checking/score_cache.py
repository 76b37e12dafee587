"""Keeps a tagger's verdicts in SQLite, under hashes of their texts. No text is stored."""

import contextlib
import hashlib
import json
import logging
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

_TABLE = """CREATE TABLE IF NOT EXISTS verdicts
    (key BLOB PRIMARY KEY, verdict BLOB, checksum INTEGER) WITHOUT ROWID"""
_READ = "SELECT CAST(verdict AS BLOB), CAST(checksum AS INTEGER) FROM verdicts WHERE key = ?"
# A file with any other fault than these is damaged.
_NOT_ITS_FAULT = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
}
_log = logging.getLogger("postedit")

Texts = tuple[str, str]


class ScoreCache:
    """A cache that is damaged or cannot be used costs time and nothing else. With no `file` it is empty."""

    def __init__(self, file: Path | None) -> None:
        self.file = file

    def read(self, pairs: Iterable[Texts]) -> dict[Texts, Any]:
        """Returns what is kept of these. The checksum finds damage within a value, which SQLite misses."""
        found = {}
        if self.file:
            with self._surviving(self.file), _opened(self.file) as database:
                for texts in pairs:
                    key = _key(texts)
                    verdict, checksum = database.execute(_READ, [key]).fetchone() or (None, None)
                    if verdict and checksum == zlib.crc32(key + verdict):
                        found[texts] = json.loads(verdict)
        return found

    def write(self, verdicts: Mapping[Texts, Any]) -> None:
        if not (self.file and verdicts):
            return
        stored = {_key(texts): json.dumps(verdict).encode() for texts, verdict in verdicts.items()}
        rows = [(key, verdict, zlib.crc32(key + verdict)) for key, verdict in stored.items()]
        with self._surviving(self.file), _opened(self.file) as database, database:
            database.executemany("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)", rows)

    @contextlib.contextmanager
    def _surviving(self, file: Path) -> Iterator[None]:
        try:
            try:
                yield
            # SQLite's message quotes a damaged schema, which need not be UTF-8.
            except (sqlite3.Error, UnicodeDecodeError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_ITS_FAULT:
                    raise
                file.unlink(missing_ok=True)
                _log.warning("%s: was damaged, so its strings are judged again.", file)
        except (OSError, sqlite3.Error) as error:
            _log.warning("%s: cannot be used as a cache (%s), so new strings are not kept.", file, error)
            self.file = None


@contextlib.contextmanager
def _opened(file: Path) -> Iterator[sqlite3.Connection]:
    file.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(sqlite3.connect(file, timeout=60)) as database:
        database.execute(_TABLE)
        yield database


def _key(texts: Texts) -> bytes:
    return hashlib.blake2b(json.dumps(texts).encode(), digest_size=16).digest()
