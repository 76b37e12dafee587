"""Finds the files of translations below some folders, and names those that cannot be checked."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation
from corpora.localisation import path_patterns
from corpora.localisation.apps import naming, tags
from corpora.localisation.path_patterns import shown, whole
from postedit.checking import sorting
from postedit.checking.sorting import Skipped, Sorter
from postedit.checking.walking import Closed, Walk

__all__ = ["Found", "Skipped", "find", "is_wanted"]

_NOTHING = "no translations were found. See docs/catalogues.md for how files are named."


class Found(NamedTuple):
    files: list[Path]
    skipped: list[Skipped]


def find(
    paths: Sequence[Path], reading: Reading, excluded: Sequence[str] = (), languages: Sequence[str] = ()
) -> Found:
    """A file that is named is taken whatever git says of it. A source stands for its translations."""
    files: list[Path] = []
    skipped: list[Skipped] = []
    for path in paths:
        if not path.exists():
            raise UserError(f"{path}: no such file or folder.")
        search = _Search(path, reading, excluded, languages)
        found = search.folder() if path.is_dir() else search.file()
        files += found.files
        skipped += found.skipped
    # A file with several names is checked once, under its own name if that is among them.
    distinct: dict[Path, Path] = {}
    for file in files:
        if (real := file.resolve()) not in distinct or real == whole(file):
            distinct[real] = shown(file)
    left = {whole(one.path): one for one in skipped if Path(os.path.realpath(one.path)) not in distinct}
    return Found(list(distinct.values()), [one._replace(path=shown(one.path)) for one in left.values()])


def is_wanted(language: str, languages: Sequence[str]) -> bool:
    """`pt` asks for `pt-BR` too. With no `languages`, all are wanted."""
    own = f"{tags.language(language)}-".lower()
    return not languages or any(own.startswith(f"{tags.language(code)}-".lower()) for code in languages)


class _Search:
    """Looks through one PATH."""

    def __init__(
        self, top: Path, reading: Reading, excluded: Sequence[str], languages: Sequence[str]
    ) -> None:
        self._top, self._reading, self._excluded, self._languages = top, reading, excluded, languages
        outermost = whole(top).parent if top.is_dir() else None
        self._root = reading.root or path_patterns.clone_of(whole(top)) or outermost
        # Whether the user has left out some of what it holds.
        self._is_narrowed = False

    def file(self) -> Found:
        pairing = localisation.pairing(self._top, self._reading)
        is_source = pairing and (
            pairing.is_source or self._top.resolve() in map(Path.resolve, pairing.sources)
        )
        if self._is_excluded(self._top):
            return Found([], [])
        may_be_source = pairing and (pairing.is_source or not pairing.language)
        if pairing and may_be_source and not self._reading.source_file:
            translations = self._translations(naming.folder_of_languages(self._top, pairing.source_language))
            if translations:
                return Found(translations, [])
        if is_source:
            reason = "holds the source texts. Give a translation of it, or another --source_language."
            return Found([], [Skipped(self._top, reason, fails=False)])
        return Found([self._top] if self._is_wanted(pairing.language if pairing else "") else [], [])

    def _translations(self, folder: Path) -> list[Path]:
        """Returns the files in a folder whose source is the named file."""
        files = _Search(folder, self._reading, self._excluded, self._languages).folder().files
        pairings = ((file, localisation.pairing(file, self._reading)) for file in files)
        return [file for file, own in pairings if own and whole(self._top) in map(whole, own.sources)]

    def folder(self) -> Found:
        listed = list(Walk(self._is_excluded, sorting.may_hold_translations).below(self._top))
        paths = sorted(path for path in listed if isinstance(path, Path))
        known = [path for path in paths if localisation.format_of(path) and path.is_file()]
        sorter = Sorter(known, self._reading)
        found, taken = Found([], []), set()
        for path in known:
            pairing = sorter.pairing(path)
            if (verdict := sorter.verdict(path)) is False:
                continue
            taken.add(path)
            if self._is_excluded(path) or not self._is_wanted(pairing.language if pairing else ""):
                continue
            if isinstance(verdict, Skipped):
                found.skipped.append(verdict)
            else:
                found.files.append(path)
        others = [path for path in paths if path not in taken and not self._matches(path)]
        strays = [one for one in sorter.unread_beside_sources(others) if self._is_wanted(one.path.stem)]
        found.skipped.extend(strays)
        found.skipped.extend(sorting.in_unread_formats(sorted(set(others) - {one.path for one in strays})))
        found.skipped.extend(self._closed((one for one in listed if isinstance(one, Closed)), sorter))
        if not found.files and not self._is_narrowed:
            found.skipped.append(Skipped(self._top, _NOTHING, fails=True))
        return found

    def _closed(self, closed: Iterable[Closed], sorter: Sorter) -> Iterable[Skipped]:
        for path, reason in closed:
            if not self._matches(path):
                is_beside = sorter.is_beside_a_source(path) and tags.is_known(path.stem)
                fails = is_beside or sorting.may_hold_translations(path)
                yield Skipped(path, f"{reason}, or leave it out with --exclude.", fails)

    def _matches(self, path: Path) -> bool:
        return any(path_patterns.matches(path, pattern, self._root) for pattern in self._excluded)

    def _is_excluded(self, path: Path) -> bool:
        is_excluded = self._matches(path)
        self._is_narrowed |= is_excluded
        return is_excluded

    def _is_wanted(self, language: str) -> bool:
        wanted = not language or is_wanted(language, self._languages)
        self._is_narrowed |= not wanted
        return wanted
