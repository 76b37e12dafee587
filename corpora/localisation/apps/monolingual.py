"""Reads and corrects a file of one language beside its source, whatever its format."""

import contextlib
import dataclasses
import functools
import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from configs.errors import UserError
from configs.limits import MAX_DOCUMENT_BYTES
from configs.reading import Reading
from corpora.files import check_size
from corpora.localisation import conflicts
from corpora.localisation.apps import naming
from corpora.localisation.apps.entry import Entry
from corpora.localisation.apps.key_flaws import key_flaws
from corpora.localisation.apps.matching import Match, PluralRules, RulesOf, cldr_rules, matches
from corpora.localisation.documents import Document, Edit
from corpora.localisation.format import Format, Pairing
from corpora.localisation.path_patterns import shown
from corpora.localisation.unwritable import Unwritable
from corpora.segments import Flaw, Segment

__all__ = ["Entry", "Match", "Monolingual", "PluralRules", "Sides", "cldr_rules", "matches"]


class Sides(NamedTuple):
    sources: list[Entry]
    translations: list[Entry]


@dataclasses.dataclass(frozen=True)
class _Source:
    """All that a source's entries depend on."""

    path: Path
    digest: bytes
    settings: str
    reading: Reading = dataclasses.field(compare=False)


@dataclasses.dataclass(frozen=True)
class Monolingual:
    """A format that has a file for each language."""

    # The flaws of a source file are not reported.
    entries: Callable[[Document], Iterable[Entry | Flaw]]
    # Is given an entry, its new text and its source.
    changed: Callable[[Document, Entry, str, Entry], Edit]
    # Is given the source and the text of each entry that the file lacks.
    added: Callable[[Document, Sequence[tuple[Entry, str]]], Iterable[Edit]]
    places: naming.Places = naming.usual_places
    plural_rules: RulesOf = cldr_rules
    # Reads a source file, where that is not done as for a translation.
    source_entries: Callable[[Document], Iterable[Entry | Flaw]] | None = None
    # Settles what takes both sides to tell, such as which keys are the forms of a plural.
    aligned: Callable[[Document, Pairing, Sides], Sides] | None = None
    # Finds the flaws that take both sides to see. It is given the sources, and then the translations.
    compared: Callable[[Document, Sequence[Entry], Sequence[Entry]], Iterable[Flaw]] | None = None
    opened: Callable[[Path, Reading], Document] = Document
    # Whether its platform rejects a key that stands twice, even with the same text.
    refuses_repeats: bool = False
    # Tells whether a file needs no source, since its keys are the source texts.
    has_texts_as_keys: Callable[[Path, Reading], bool] | None = None

    def format(self, name: str, endings: tuple[str, ...], **more: Any) -> Format:
        return Format(name, endings, self.scan, self.with_translations, pairing=self.pairing, **more)

    def pairing(self, path: Path, reading: Reading) -> Pairing:
        found = naming.pairing(path, reading, self.places)
        if self.has_texts_as_keys and found.language and found.lacks_source:
            return found._replace(keys_are_sources=self.has_texts_as_keys(path, reading))
        return found

    def scan(self, path: Path, reading: Reading) -> Iterator[Segment | Flaw]:
        document = self.opened(path, reading)
        pairing, sides, flaws = self._read(document)
        for match in self._matches(pairing, sides):
            yield match.segment(path, pairing.source_language, pairing.language)
        yield from flaws
        yield from key_flaws(sides.sources, sides.translations, self.refuses_repeats)
        if self.compared:
            yield from self.compared(document, sides.sources, sides.translations)

    def with_translations(self, path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
        document = self.opened(path, reading)
        pairing, sides, _ = self._read(document)
        found = self._matches(pairing, sides)
        edits: list[Edit] = []
        absent = []
        reasons: dict[str, str] = {}
        for number, text in sorted(new.items()):
            source, entry, _plural = found[number]
            if entry:
                with _gathering(reasons):
                    edits.append(self.changed(document, entry, text, source))
            else:
                absent.append((source, text))
        if absent:
            with _gathering(reasons):
                edits += self.added(document, absent)
        if reasons:
            raise Unwritable(reasons)
        return document.edited(edits)

    def _read(self, document: Document) -> tuple[Pairing, Sides, list[Flaw]]:
        items = list(self.entries(document))
        pairing = self.pairing(document.path, document.reading)
        naming.require_source(document.path, pairing)
        sources = [entry for file in pairing.sources for entry in self._sources(file, document.reading)]
        sides = Sides(sources, [item for item in items if isinstance(item, Entry)])
        if self.aligned:
            sides = self.aligned(document, pairing, sides)
        return pairing, sides, [item for item in items if isinstance(item, Flaw)]

    def _sources(self, path: Path, reading: Reading) -> list[Entry]:
        check_size(reading.file_for(path), MAX_DOCUMENT_BYTES)
        digest = hashlib.sha256(reading.file_for(path).read_bytes()).digest()
        settings = repr(dataclasses.replace(reading, stand_ins={}))
        try:
            return _source_entries(self, _Source(path, digest, settings, reading))
        except UserError as error:
            # Pairing gives absolute paths, which the user has not typed.
            raise UserError(str(error).replace(str(path), str(shown(path)), 1)) from None

    def _matches(self, pairing: Pairing, sides: Sides) -> list[Match]:
        sources = (source for source in sides.sources if source.translatable)
        found = matches(sources, sides.translations, pairing.language, self.plural_rules)
        return [match for match in found if match.source.text.strip()]


@contextlib.contextmanager
def _gathering(reasons: dict[str, str]) -> Iterator[None]:
    """Keeps a refusal for later, so that one try names every text that cannot be written."""
    try:
        yield
    except Unwritable as error:
        reasons.update(error.reasons)


@functools.lru_cache(64)
def _source_entries(files: Monolingual, source: _Source) -> list[Entry]:
    """One source serves every language, so it is read once."""
    conflicts.refuse(source.path, source.reading)
    items = (files.source_entries or files.entries)(files.opened(source.path, source.reading))
    return [item for item in items if isinstance(item, Entry)]
