"""Pairs the entries of a file of one language with those of its source."""

import collections
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from configs.reading import Reading
from corpora import languages
from corpora.localisation.apps import naming
from corpora.localisation.documents import Document
from corpora.segments import Details, Plural, Segment, checked


class Entry(NamedTuple):
    key: str
    text: str
    line: int
    # Whatever its format needs to write it again.
    place: Any
    note: str = ""
    max_length: int = 0
    formats: frozenset[str] = frozenset()
    # A plural form has the key of its whole message, and its category.
    message: str = ""
    form: str = ""
    draft: bool = False


class Match(NamedTuple):
    """A source and its translation, of which the file may have none."""

    source: Entry
    translation: Entry | None
    plural: Plural | None = None

    def segment(self, path: Path, source_language: str, language: str) -> Segment:
        source, own = self.source, self.translation
        details = Details(
            line=own.line if own else 1,
            source_language=source_language,
            language=language,
            note=source.note,
            max_length=source.max_length,
            formats=source.formats,
            plural=self.plural,
        )
        segment = Segment(
            (own or source).key,
            source.text,
            own.text if own else "",
            draft=bool(own and own.draft),
            details=details,
        )
        return checked(segment, f"{path}, line {details.line}")


def matches(sources: Iterable[Entry], translations: Iterable[Entry], language: str) -> Iterator[Match]:
    """Keeps the order of the sources. A key that the source no longer has is passed over."""
    theirs, ours = _by_message(sources), _by_message(translations)
    for key, forms in theirs.items():
        own = ours.get(key, {})
        if not any(forms) and not any(own):
            yield Match(forms[""], own.get(""))
        elif not own:
            yield from (Match(source, None) for source in forms.values())
        else:
            yield from _plural(forms, own, language)


def _by_message(entries: Iterable[Entry]) -> dict[str, dict[str, Entry]]:
    """Of two entries with one key, platforms take the later."""
    found: dict[str, dict[str, Entry]] = collections.defaultdict(dict)
    for entry in entries:
        found[entry.message or entry.key][entry.form] = entry
    return found


def _plural(
    sources: Mapping[str, Entry], translations: Mapping[str, Entry], language: str
) -> Iterator[Match]:
    general = sources.get("other") or list(sources.values())[-1]
    others = " ".join(source.text for source in sources.values())
    is_cardinal = "ordinal" not in general.message and "" not in translations
    missing = missing_forms(list(translations), language) if is_cardinal else ()
    for form, entry in translations.items():
        single = languages.stands_for_one_number(form, language)
        source = sources.get(form, general) if single or not form else general
        # A key beside the forms is what shows when no count is given.
        plural = (
            Plural(form, single, general.text, others, missing=missing) if form or "" not in sources else None
        )
        yield Match(source._replace(note=source.note or general.note), entry, plural)
        missing = ()


def missing_forms(forms: Sequence[str], language: str) -> tuple[str, ...]:
    return tuple(form for form in languages.plural_counts(language) if form not in forms)


class Monolingual:
    """`syntax` is a module with `entries(document)`, `changed(document, entry, text, source)` and
    `added(document, sources_and_texts)`. The last two give edits."""

    def __init__(self, syntax: ModuleType) -> None:
        self.syntax = syntax

    def segments(self, path: Path, reading: Reading) -> Iterator[Segment]:
        _, pairing, found = self._read(path, reading)
        return (match.segment(path, pairing.source_language, pairing.language) for match in found)

    def with_translations(self, path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
        document, _, found = self._read(path, reading)
        edits, absent = [], []
        for number, text in sorted(new.items()):
            source, entry, _ = found[number]
            if entry:
                edits.append(self.syntax.changed(document, entry, text, source))
            else:
                absent.append((source, text))
        return document.edited([*edits, *(self.syntax.added(document, absent) if absent else ())])

    def _read(self, path: Path, reading: Reading) -> tuple[Document, naming.Pairing, list[Match]]:
        document = Document(path, reading)
        translations = list(self.syntax.entries(document))
        pairing, source = naming.paired(path, reading)
        sources = self.syntax.entries(Document(source, reading))
        return (
            document,
            pairing,
            [m for m in matches(sources, translations, pairing.language) if m.source.text.strip()],
        )
