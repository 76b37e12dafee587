"""The tagger's verdicts, cached by model and text. The model is loaded only if a text is new."""

import contextlib
import hashlib
import json
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from configs.errors import UserError
from corpora.segments import Segment, Span
from serving import locations

if TYPE_CHECKING:
    from serving.clients.tagger import TaggerClient

_SAVED_AT_ONCE = 256
_log = logging.getLogger("postedit")

Texts = tuple[str, str]


class Verdict(NamedTuple):
    probability: float
    spans: tuple[Span, ...]


class Scorer:
    """The cache holds hashes and offsets, and no text. With no `cache` folder, it lasts for this run only."""

    def __init__(self, model: str, cache: Path | None) -> None:
        self._model = model
        self._client: TaggerClient | None = None
        # A server may answer with any version, so nothing that it says is kept.
        self._file = (
            None
            if locations.is_remote(model) or not cache
            else cache / f"scores-{_fingerprint(model)}.sqlite"
        )
        if not locations.is_remote(model):
            self._model = str(locations.saved_model(model))
        self.judged = 0

    def verdicts(self, pairs: Sequence[Texts], progress: bool = False) -> dict[Texts, Verdict]:
        with contextlib.closing(self._connect()) as database:
            found: dict[Texts, Any] = {}
            for texts in dict.fromkeys(pairs):
                row = database.execute("SELECT verdict FROM scores WHERE key = ?", [_key(texts)]).fetchone()
                found[texts] = row and _verdict(*json.loads(row[0]))
            unsaved = []
            for texts, verdict in self._judge([texts for texts in found if not found[texts]], progress):
                found[texts] = verdict
                unsaved.append((_key(texts), json.dumps(verdict)))
                if len(unsaved) == _SAVED_AT_ONCE:
                    _save(database, unsaved)
            _save(database, unsaved)
        return found

    def _judge(self, pairs: list[Texts], progress: bool) -> Iterator[tuple[Texts, Verdict]]:
        if not pairs:
            return
        import tqdm

        from serving import opening
        from serving.clients.tagger import TaggerClient

        client = self._client = self._client or opening.load(self._model, TaggerClient)
        if not client.finds_errors:
            raise UserError(
                f"{self._model}: does not find errors of meaning. Give a shipped tagger, or one tuned from "
                "it."
            )
        records = client.tag_segments((Segment("", *texts) for texts in pairs), tokenized=False)
        shown = tqdm.tqdm(
            records, total=len(pairs), unit="string", delay=2, disable=None if progress else True
        )
        for texts, record in zip(pairs, shown, strict=True):
            self.judged += 1
            yield texts, _verdict(record["error_probability"], record["spans"])

    def _connect(self) -> sqlite3.Connection:
        """A cache that cannot be used costs time and nothing else."""
        table = "CREATE TABLE IF NOT EXISTS scores (key BLOB PRIMARY KEY, verdict TEXT) WITHOUT ROWID"
        if self._file:
            try:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                return sqlite3.connect(self._file, timeout=60).execute(table).connection
            except (OSError, sqlite3.Error) as error:
                _log.warning(
                    "%s: cannot be used as a cache (%s), so every string is judged anew.", self._file, error
                )
                self._file = None
        return sqlite3.connect(":memory:").execute(table).connection


def _verdict(probability: float, spans: Sequence[Span]) -> Verdict:
    return Verdict(probability, tuple(spans))


def _save(database: sqlite3.Connection, rows: list[tuple[bytes, str]]) -> None:
    with contextlib.suppress(sqlite3.OperationalError), database:
        database.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?)", rows)
    rows.clear()


def _key(texts: Texts) -> bytes:
    return hashlib.blake2b(json.dumps(texts).encode(), digest_size=16).digest()


def _fingerprint(model: str) -> str:
    """A SavedModel's index has a checksum of every weight. A preset's folder is named by its own."""
    path = locations.saved_model(model)
    precision = "-int8" if locations.runs_in_int8(path) else ""
    if (locations.stored(model) / locations.ADAPTER).exists():
        return locations.folder(model).name + precision
    digest = hashlib.sha256()
    for file in ("saved_model.pb", "variables/variables.index"):
        digest.update((path / file).read_bytes())
    return digest.hexdigest()[:24] + precision
