"""Tells the files of translations from sources, from ordinary files, and from any that cannot be checked."""

import collections
import dataclasses
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation
from corpora.localisation.apps import naming, tags
from corpora.localisation.format import Format, Pairing
from corpora.localisation.path_patterns import whole
from corpora.segments import Catalogue

_HINT = re.compile(r"(?i)locale|locali[sz]|i18n|l10n|lang|transl|messages|strings")
_FOR_TRANSLATIONS = re.compile(
    r"(?i)_?(?:locales?|locali[sz]ations?|i18n|l10n|lang(?:uage)?s?|translations?)"
)
# Apps keep strings in files with these endings too, in ways that no format here reads.
_UNREAD = re.compile(r"\.(?:[mc]?js|ts|json[5c]|toml|ini|lang|dtd|csv|php|inc|xml|rb|lua|dart|rc|wxl|a?xaml)")
# MediaWiki and translatewiki.net keep their notes for translators as if in this language.
_NOTES = "qqq"
_OR_EXCLUDE = "or leave it out with --exclude."


class Skipped(NamedTuple):
    path: Path
    # A whole sentence, with the mend.
    reason: str
    # Whether the gate fails until it is checked or excluded.
    fails: bool


class Sorter:
    """Knows the sources of some files, and so what stands beside a source."""

    def __init__(self, paths: Iterable[Path], reading: Reading) -> None:
        self._reading = reading
        self._pairings = {path: localisation.pairing(path, reading) for path in paths}
        self._sources: set[Path] = set()
        self._by_folder: dict[Path, list[Path]] = collections.defaultdict(list)
        # For a folder that holds one folder for each language, that of the sources.
        self._source_folders: dict[Path, Path] = {}
        # How many languages have a file of the same name, but for the language.
        self._variants = collections.Counter(
            _without_language(path, pairing) for path, pairing in self._pairings.items() if pairing
        )
        for path, pairing in self._pairings.items():
            if pairing and pairing.is_sure and localisation.FORMATS[path.suffix.lower()].recognises(path):
                for source in map(whole, pairing.sources):
                    self._note(source, whole(path))

    def _note(self, source: Path, translation: Path) -> None:
        if source not in self._sources:
            self._sources.add(source)
            self._by_folder[source.parent].append(source)
        for above in source.parents:
            if translation.is_relative_to(above):
                break
            if translation.is_relative_to(above.parent):
                self._source_folders[above.parent] = above

    def pairing(self, path: Path) -> Pairing | None:
        return self._pairings[path]

    def is_beside_a_source(self, path: Path) -> bool:
        path = whole(path)
        return path.parent in self._by_folder or any(own in self._source_folders for own in path.parents[:2])

    def unread_beside_sources(self, paths: Iterable[Path]) -> Iterator[Skipped]:
        """Names `it.json5` beside `en.json`, unless an `it.json` shows that it is only made from that."""
        read = {whole(path).with_suffix("") for path in self._pairings}
        for path in paths:
            own = whole(path)
            is_in_place = own.parent in self._by_folder and _FOR_TRANSLATIONS.fullmatch(own.parent.name)
            is_unread = _UNREAD.fullmatch(path.suffix) and own.with_suffix("") not in read
            if is_in_place and is_unread and tags.is_sure(path.stem):
                mend = f"Save it in its source's format, {_OR_EXCLUDE}"
                yield Skipped(path, f"stands beside a source, in a form that is not read. {mend}", True)

    def verdict(self, path: Path) -> Skipped | bool:
        """Returns True for a file to check, and False for one that holds no translations."""
        own, pairing = localisation.format_of(path), self._pairings[path]
        if not own or not pairing:
            return bool(own and own.recognises(path))
        if pairing.is_source or whole(path) in self._sources or not _is_recognised(path, own, pairing):
            return False
        if pairing.language == _NOTES:
            return False
        if pairing.sources and pairing.language:
            return pairing.is_sure or self._may_translate(path, pairing)
        if pairing.keys_are_sources and (pairing.is_sure or is_hinted(path)):
            return True
        return self._unpaired(path, own, pairing) if pairing.language else self._unnamed(path)

    def _may_translate(self, path: Path, pairing: Pairing) -> bool:
        """`tok.json` is a translation if it has the source's keys, and `api.json` is none."""
        if self._reading.source_file:
            return _has_translations(_tried(path, self._reading))
        catalogue = _tried(path, self._reading)
        if not catalogue or any(flaw.rule == "file" and not catalogue.segments for flaw in catalogue.flaws):
            return tags.is_known(pairing.language) or is_hinted(path)
        return _has_translations(catalogue) or (tags.is_known(pairing.language) and not catalogue.flaws)

    def _unpaired(self, path: Path, own: Format, pairing: Pairing) -> Skipped | bool:
        if self.is_beside_a_source(path):
            if (
                pairing.is_sure
                or is_hinted(path)
                or self._source_with_its_keys(path)
                or self._holds_texts(path)
            ):
                return Skipped(path, naming.no_source(pairing), fails=True)
            return False
        is_likely = not own.is_common or is_hinted(path)
        has_siblings = self._variants[_without_language(path, pairing)] > 1
        if (is_likely or pairing.is_sure or has_siblings) and self._holds_texts(path):
            return Skipped(path, naming.no_source(pairing), fails=is_likely)
        return False

    def _unnamed(self, path: Path) -> Skipped | bool:
        mend = f"Rename it, or give it with --source_file and --target_language, {_OR_EXCLUDE}"
        if source := self._source_with_its_keys(path):
            return Skipped(
                path, f"has the keys of {source.name}, but its path names no language. {mend}", True
            )
        is_in_place = any(_FOR_TRANSLATIONS.fullmatch(folder.name) for folder in whole(path).parents[:2])
        if naming.SETTINGS.fullmatch(path.stem):
            return False
        if is_in_place and not self.is_beside_a_source(path) and self._holds_texts(path):
            return Skipped(path, f"looks like a catalogue, but its path names no language. {mend}", False)
        return False

    def _source_with_its_keys(self, path: Path) -> Path | None:
        """Returns a source beside a file, if most of the file's keys are that source's."""
        own = whole(path)
        near = [source for source in self._by_folder.get(own.parent, ()) if self._is_named_like(path, source)]
        for above in own.parents:
            if sources := self._source_folders.get(above.parent):
                near.append(sources / own.relative_to(above))
        for source in near:
            catalogue = _tried(path, self._against(source)) if source in self._sources else None
            if catalogue and sum(bool(s.translation) for s in catalogue.segments) > len(catalogue.flaws):
                return source
        return None

    def _is_named_like(self, path: Path, source: Path) -> bool:
        """`app.German.yml` is named like `app.en.yml`, but `About.resx` not like `Main.resx`."""
        pairing = self._pairings[path]
        codes = "|".join(map(re.escape, naming.spellings(pairing.source_language if pairing else "en")))
        name = re.split(rf"(?:^|[-_.])(?:{codes})(?:$|[-_.])", source.stem)[0]
        return path.suffix == source.suffix and bool(
            not name or re.match(rf"{re.escape(name)}[-_.]", path.stem)
        )

    def _holds_texts(self, path: Path) -> bool:
        """Settings and data have few values of several words."""
        catalogue = _tried(path, self._against(path))
        if not catalogue:
            return is_hinted(path)
        texts = [segment.translation for segment in catalogue.segments]
        wordy = [text for text in texts if " " in text.strip() or text.istitle() or not text.isascii()]
        return bool(texts) and (3 * len(wordy) >= len(texts) or is_hinted(path))

    def _against(self, source: Path) -> Reading:
        return dataclasses.replace(self._reading, source_file=str(source))


def is_hinted(path: Path) -> bool:
    return bool(_HINT.search("/".join(whole(path).parts[-3:])))


def may_hold_translations(folder: Path) -> bool:
    """Judges by its name alone, as one must for a folder that cannot be looked into."""
    folder = whole(folder)
    is_language = tags.is_sure(folder.stem.removeprefix("values-"))
    return is_language or bool(_HINT.search(folder.name) or _FOR_TRANSLATIONS.fullmatch(folder.parent.name))


def in_unread_formats(paths: Iterable[Path]) -> Iterator[Skipped]:
    """Names each folder that has files for several languages, in a format that is not read."""
    found = collections.defaultdict(set)
    for path in paths:
        if _UNREAD.fullmatch(path.suffix):
            for named in (path, path.parent):
                if tags.is_sure(code := named.name.partition(".")[0]) and _HINT.search(
                    whole(named).parent.name
                ):
                    found[named.parent, path.suffix].add(code)
    for (folder, ending), codes in found.items():
        if len(codes) > 1:
            reason = f"holds {ending} files for {len(codes)} languages, in a form that postedit does not read"
            yield Skipped(folder, f"{reason}. Export them to JSON, PO or XLIFF, {_OR_EXCLUDE}", fails=False)


def _without_language(path: Path, pairing: Pairing) -> str:
    code = re.escape(pairing.language.partition("-")[0])
    return re.sub(rf"(?i)(?<![a-z]){code}(?:[-_@][a-z0-9]+)*(?=[./\\])", "", str(path)) if code else ""


def _is_recognised(path: Path, own: Format, pairing: Pairing) -> bool:
    """A file that was emptied has lost its format's mark, but its source has not."""
    return own.recognises(path) or any(
        own.recognises(one) for one in pairing.sources if one.name == path.name
    )


def _has_translations(catalogue: Catalogue | None) -> bool:
    return bool(catalogue and any(segment.translation for segment in catalogue.segments))


def _tried(path: Path, reading: Reading) -> Catalogue | None:
    try:
        return localisation.read(path, reading)
    except (UserError, OSError):
        return None
