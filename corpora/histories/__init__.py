"""Builds TRAILS from the places where edit histories live. The ending of a file's name picks its reader."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation
from corpora.histories import git, weblate, xliff
from corpora.histories.history import History

_WEBLATE = (".json", ".jsonl")
_COLUMNS = [
    *("sentence_id", "source", "text", "translation_id", "parent_id", "worker", "origin", "timestamp"),
    *("document_id", "unit", "is_current"),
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
    for path in paths:
        if localisation.format_of(path) is localisation.xliff:
            yield from xliff.histories(path, reading)
        elif localisation.format_of(path) is localisation.po:
            yield from git.histories(path, reading)
        elif path.suffix.lower() not in _WEBLATE:
            raise UserError(
                f"{path}: has no history. Give Weblate's .json pages, XLIFF, or a PO file under git."
            )
    if pages := [path for path in paths if path.suffix.lower() in _WEBLATE]:
        yield from weblate.histories(pages, reading)
