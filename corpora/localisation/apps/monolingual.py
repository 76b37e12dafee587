"""Pairs the entries of a file of one language with those of its source."""

import collections
import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from configs.reading import Reading
from corpora import languages
from corpora.localisation.apps import naming
from corpora.localisation.documents import Document, Edit
from corpora.localisation.format import Format, Pairing
from corpora.segments import Details, Flaw, Plural, Segment, checked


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


class PluralRules(NamedTuple):
    """The forms that a platform asks for in one language."""

    # Each form that whole numbers select, with those below 200 that do.
    counts: Mapping[str, Sequence[int]]
    # The forms that only fractions or millions reach, and for which it has no fallback.
    rare: tuple[str, ...] = ()


RulesOf = Callable[[str, Entry], PluralRules]
"""Is given the language, and the source's form for most counts."""


def cldr_rules(language: str, general: Entry) -> PluralRules:
    return PluralRules({} if "ordinal" in general.message else languages.plural_counts(language))


def matches(
    sources: Iterable[Entry], translations: Iterable[Entry], language: str, rules: RulesOf = cldr_rules
) -> Iterator[Match]:
    """Keeps the order of the sources. A key that the source no longer has is passed over."""
    theirs, ours = _by_message(sources), _by_message(translations)
    for key, forms in theirs.items():
        own = ours.get(key, {})
        if not any(forms) and not any(own):
            yield Match(forms[""], own.get(""))
        elif not own:
            yield from (Match(source, None) for source in forms.values())
        else:
            yield from _plural(forms, own, language, rules)


def _by_message(entries: Iterable[Entry]) -> dict[str, dict[str, Entry]]:
    """Of two entries with one key, platforms take the later."""
    found: dict[str, dict[str, Entry]] = collections.defaultdict(dict)
    for entry in entries:
        found[entry.message or entry.key][entry.form] = entry
    return found


def _plural(
    sources: Mapping[str, Entry], translations: Mapping[str, Entry], language: str, rules: RulesOf
) -> Iterator[Match]:
    general = sources.get("other") or list(sources.values())[-1]
    others = " ".join(source.text for source in sources.values())
    needed = {} if "" in translations else rules(language, general).counts
    missing = tuple(form for form in needed if form not in translations)
    for form, entry in translations.items():
        single = languages.stands_for_one_number(form, language)
        source = sources.get(form, general) if single or not form else general
        # A key beside the forms is what shows when no count is given.
        plural = (
            Plural(form, single, general.text, others, missing=missing) if form or "" not in sources else None
        )
        yield Match(source._replace(note=source.note or general.note), entry, plural)
        missing = ()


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
    # Finds the flaws that take both sides to see. It is given the sources, and then the translations.
    compared: Callable[[Document, Sequence[Entry], Sequence[Entry]], Iterable[Flaw]] | None = None
    opened: Callable[[Path, Reading], Document] = Document

    def format(self, name: str, endings: tuple[str, ...], **more: Any) -> Format:
        return Format(name, endings, self.scan, self.with_translations, pairing=self.pairing, **more)

    def pairing(self, path: Path, reading: Reading) -> Pairing:
        return naming.pairing(path, reading, self.places)

    def scan(self, path: Path, reading: Reading) -> Iterator[Segment | Flaw]:
        _, pairing, found, flaws = self._read(path, reading)
        yield from (match.segment(path, pairing.source_language, pairing.language) for match in found)
        yield from flaws

    def with_translations(self, path: Path, reading: Reading, new: Mapping[int, str]) -> bytes:
        document, _, found, _ = self._read(path, reading)
        edits, absent = [], []
        for number, text in sorted(new.items()):
            source, entry, _ = found[number]
            if entry:
                edits.append(self.changed(document, entry, text, source))
            else:
                absent.append((source, text))
        return document.edited([*edits, *(self.added(document, absent) if absent else ())])

    def _read(self, path: Path, reading: Reading) -> tuple[Document, Pairing, list[Match], list[Flaw]]:
        document = self.opened(path, reading)
        translations, flaws = _apart(self.entries(document))
        pairing = naming.paired(path, reading, self.places)
        read_source = self.source_entries or self.entries
        sources, _ = _apart(
            item for file in pairing.sources for item in read_source(self.opened(file, reading))
        )
        if self.compared:
            flaws += self.compared(document, sources, translations)
        found = matches(sources, translations, pairing.language, self.plural_rules)
        return document, pairing, [match for match in found if match.source.text.strip()], flaws


def _apart(items: Iterable[Entry | Flaw]) -> tuple[list[Entry], list[Flaw]]:
    listed = list(items)
    flaws = [item for item in listed if isinstance(item, Flaw)]
    return [item for item in listed if isinstance(item, Entry)], flaws
