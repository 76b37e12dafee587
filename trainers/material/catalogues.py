"""A project's strings with their keys, notes and translations, which give a correction its context."""

import collections
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from corpora.files import replacing
from trainers.material.corrections import Correction
from trainers.material.projects import Project


class Entry(NamedTuple):
    key: str
    source: str
    note: str
    # By language.
    translations: dict[str, str]


class Catalogue:
    """Holds the languages that have labels. A string that the project has dropped keeps its last mends.

    Args:
        rows: the project's corrections.
        folder: keeps what was read from the project's clone, which is then no longer needed.
    """

    def __init__(self, project: Project, rows: Sequence[Correction], folder: Path) -> None:
        store = folder / f"{project.name}.json"
        if not store.exists():
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(store) as scratch:
                scratch.write_text(json.dumps(_read(project, rows), ensure_ascii=False), encoding="utf-8")
        self.entries = [Entry(*fields) for fields in json.loads(store.read_bytes())]
        self._by_source = collections.defaultdict(list)
        for entry in self.entries:
            self._by_source[entry.source].append(entry)

    def entry_of(self, row: Correction) -> Entry:
        """Of the strings with the row's source, prefers that with its key, and then that with its mend."""
        return max(
            self._by_source.get(row.source) or [Entry(row.id, row.source, "", {})],
            key=lambda entry: (
                bool(row.id) and entry.key == _key(row),
                entry.translations.get(row.language) == row.after,
                len(entry.translations),
            ),
        )


def _key(row: Correction) -> str:
    """A Fluent message's id ends with a full stop here, and some projects' keys are their English."""
    return "" if row.id == row.source else row.id.removesuffix(".")


def _read(project: Project, rows: Sequence[Correction]) -> list[Entry]:
    labelled = {row.language for row in rows if row.label}
    locales = {row.locale: row.language for row in rows if row.language in labelled}
    entries: dict[tuple[str, str], Entry] = {}

    def add(key: str, source: str, note: str, language: str, translation: str) -> None:
        entry = entries.setdefault((key, source), Entry(key, source, note, {}))
        entry.translations.setdefault(language, translation)

    if project.files:
        root = project.clone()
        for locale, language in sorted(locales.items()):
            for file, segments in project.readable(root, locale):
                for segment in segments:
                    details = segment.details
                    if segment.translation.strip() and not (details.plural or details.fuzzy):
                        key = details.context if file.suffix == ".po" else segment.id
                        add(key, segment.source, details.note, language, segment.translation)
    shipped = {source for _, source in entries}
    for row in rows:
        if (
            row.is_final
            and row.source not in shipped
            and row.language in labelled
            and row.label != "unusable"
        ):
            add(_key(row), row.source, "", row.language, row.after)
    return list(entries.values())
