"""Builds TRAILS from the places where edit histories live. The ending of a file's name picks its reader."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation
from corpora.histories import git, weblate, xliff
from corpora.histories.history import History

_WEBLATE = (".json", ".jsonl")
_log = logging.getLogger("postedit")
_COLUMNS = [
    "sentence_id",
    "source",
    "text",
    "translation_id",
    "parent_id",
    "worker",
    "origin",
    "timestamp",
    "document_id",
    "unit",
    "is_current",
]


def import_trails(paths: Sequence[Path], reading: Reading) -> pd.DataFrame:
    rows = []
    for number, history in enumerate((h for h in _histories(paths, reading) if h.versions), start=1):
        names = {i: f"s{number}-v{i + 1}" for i in range(len(history.versions))}
        for i, (text, parent, credit) in enumerate(history.versions):
            place = (history.document, history.unit, i == history.current)
            rows.append(
                (f"s{number}", history.source, text, names[i], names.get(parent, ""), *credit, *place)
            )
    if not rows:
        raise UserError(
            f"{paths[0]}: holds no version of any translation. Give a file that has been translated."
        )
    return pd.DataFrame(rows, columns=_COLUMNS, dtype=object)


def _histories(paths: Sequence[Path], reading: Reading) -> Iterator[History]:
    pages = [path for path in paths if _is_weblate(path, reading)]
    for path in paths:
        if path in pages:
            continue
        if not localisation.format_of(path):
            raise UserError(
                f"{path}: has no history. Give Weblate's .json pages, XLIFF, or a localisation file under "
                "git."
            )
        if localisation.format_of(path) is not localisation.xliff.FORMAT:
            yield from git.histories(path, reading)
            continue
        inside = xliff.histories(path, reading)
        if git.is_tracked(path):
            yield from map(_joined, git.histories(path, reading), inside)
        else:
            _log.info("%s: is not under git, so it has only the versions that it holds itself.", path)
            yield from inside
    if pages:
        yield from weblate.histories(pages, reading)


def _is_weblate(path: Path, reading: Reading) -> bool:
    """An app's strings are in JSON too, and have a language in their path."""
    pairing = localisation.pairing(path, reading)
    return path.suffix.lower() in _WEBLATE and not (pairing and pairing.sources)


def _joined(committed: History, inside: History) -> History:
    """Adds the versions that the file holds and no commit had. A lone commit tells nothing."""
    if len(committed.versions) <= 1:
        return inside
    known = {version.text for version in committed.versions}
    for text, _, credit in inside.versions:
        if text not in known:
            committed.add(text, -1, credit)
    return committed
