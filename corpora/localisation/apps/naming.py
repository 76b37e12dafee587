"""Tells a file's language and its source from its path, by each platform's own naming."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import languages
from corpora.localisation.apps import manifests, tags
from corpora.localisation.format import Pairing
from corpora.localisation.path_patterns import whole

_FOLDERS_UP = 4
_WORDS_IN_A_TAG = 4
# Beside `de/`, the sources may stand in a folder that names no language.
_NEUTRAL_FOLDERS = ("base", "default")
# What follows these names is a build or a deployment, as in `tsconfig.es.json` and `application-it.yml`.
SETTINGS = re.compile(
    r"[jt]sconfig.*|(?:docker-)?compose|appsettings|application|package|composer|values|\..*"
)


class Place(NamedTuple):
    """A part of a path that can be a language, and where the file's source would then be."""

    code: str
    # The first that is there is taken. A list stands for several files that hold the sources together.
    sources: Sequence[Path | list[Path]]
    is_sure: bool = True


Places = Callable[[Path, str], Iterable[Place]]
"""Is given a file's absolute path and the source language, and yields the likeliest place first."""


def pairing(path: Path, reading: Reading, places: Places) -> Pairing:
    """`--target_language` is for a file whose path names no language."""
    source_language = tags.language(reading.source_language or manifests.source_language(path) or "en")
    place, sources = _chosen(places(whole(path), source_language))
    language = tags.language(place.code)
    if reading.target_language and not place.is_sure and not (sources and tags.is_known(place.code)):
        language = tags.language(reading.target_language)
    if reading.source_file:
        return Pairing(language, source_language, (Path(reading.source_file),), is_sure=place.is_sure)
    if language == source_language or (path.exists() and any(map(path.samefile, sources))):
        return Pairing(source_language, source_language)
    return Pairing(language, source_language, sources, is_sure=place.is_sure)


def _chosen(places: Iterable[Place]) -> tuple[Place, tuple[Path, ...]]:
    """Returns the first place that has a source, or else the first of all."""
    first = None
    for place in places:
        if sources := _present(place.sources):
            return place, sources
        first = first or place
    return first or Place("", (), is_sure=False), ()


def _present(candidates: Iterable[Path | list[Path]]) -> tuple[Path, ...]:
    found = (tuple(filter(os.path.isfile, own if isinstance(own, list) else [own])) for own in candidates)
    return next(filter(None, found), ())


def require_source(path: Path, found: Pairing) -> None:
    if found.is_source:
        raise UserError(
            f"{path}: holds the source texts. Give a translation of it, or another --source_language."
        )
    if found.lacks_source:
        raise UserError(f"{path}: {no_source(found)}")


def no_source(found: Pairing) -> str:
    return (
        f"no {found.source_language} file of this name was found, to take the sources from. Name it with "
        "--source_file, or its language with --source_language, or leave this file out with --exclude."
    )


def folder_of_languages(source: Path, source_language: str) -> Path:
    """Returns the folder below which a source's translations stand."""
    source, names = whole(source), (*spellings(source_language), *_NEUTRAL_FOLDERS)
    if source.parent.suffix == ".lproj" or source.parent.name.partition("-")[0] == "values":
        return source.parent.parent
    own = (folder for folder in source.parents[:_FOLDERS_UP] if folder.name in names)
    return next(own, source).parent


def usual_places(path: Path, source_language: str) -> Iterator[Place]:
    """The language is a part of the file's name, or the name of a folder above it."""
    codes = spellings(source_language)
    if path.parent.suffix == ".lproj":
        code = source_language if path.parent.stem in ("Base", "English") else path.parent.stem
        names = (*codes, "Base", "English")
        yield Place(code, [path.parent.with_name(f"{own}.lproj") / path.name for own in names])
        return
    parts = list(_parts(path.stem))
    for before, code, after in parts:
        named = [path.with_name(before + own + after + path.suffix) for own in codes]
        if _present(named) not in ((), (path,)):
            yield Place(code, named, tags.is_sure(code))
    folders = [above for above in path.parents[:_FOLDERS_UP] if tags.is_shaped(above.name)]
    # Among `en/` and `de/`, the name `user-id.json` says nothing of Indonesian.
    for folder in folders:
        place = _in_folder(path, folder, codes)
        if _is_among_languages(folder, codes) and (place.is_sure or _present(place.sources)):
            yield place
            return
    yield from _bare_places(path, parts)
    yield from _lone_places(path, parts, codes)
    for folder in folders:
        if tags.is_sure(folder.name):
            yield _in_folder(path, folder, codes)._replace(is_sure=folder == path.parent)


def _parts(stem: str) -> Iterator[tuple[str, str, str]]:
    """Yields each run of words that can be a tag, between the rest of the name. Longer runs come first."""
    words = list(re.finditer("[^-_.]+", stem))
    for number, first in enumerate(words):
        for last in reversed(words[number : number + _WORDS_IN_A_TAG]):
            if tags.is_shaped(code := stem[first.start() : last.end()]):
                yield stem[: first.start()], code, stem[last.end() :]


def _in_folder(path: Path, folder: Path, codes: Sequence[str]) -> Place:
    """The file's name may repeat the language, as in `de/app.de.json`."""
    below = str(path.relative_to(folder))
    repeated = re.compile(rf"(?<![^\W_]){re.escape(folder.name)}(?![^\W_])")
    names = [(own, rest) for own in codes for rest in dict.fromkeys([below, repeated.sub(own, below)])]
    names += [(own, below) for own in _NEUTRAL_FOLDERS if tags.is_known(folder.name)]
    return Place(
        folder.name, [folder.with_name(own) / rest for own, rest in names], tags.is_sure(folder.name)
    )


def _is_among_languages(folder: Path, codes: Sequence[str]) -> bool:
    names = [*codes, *(_NEUTRAL_FOLDERS if tags.is_known(folder.name) else ())]
    if any(map(os.path.isdir, (folder.with_name(own) for own in names if own != folder.name))):
        return True
    if folder.name not in codes or not os.access(folder.parent, os.R_OK):
        return False
    return any(other != folder and tags.is_sure(other.name) for other in folder.parent.iterdir())


def _bare_places(path: Path, parts: Iterable[tuple[str, str, str]]) -> Iterator[Place]:
    """Java, .NET and a few others keep the source under the name with no language."""
    for before, code, after in parts:
        if tags.is_known(code) and after[:1] in ("", "."):
            if not before:
                return
            bare = path.with_name(before[:-1] + after + path.suffix)
            if not SETTINGS.fullmatch(before[:-1]) and _present([bare]):
                yield Place(code, [bare], tags.is_sure(code))


def _lone_places(path: Path, parts: Iterable[tuple[str, str, str]], codes: Sequence[str]) -> Iterator[Place]:
    """Yields the language of a file that is a source itself, or has none."""
    for before, code, after in parts:
        if tags.is_sure(code) and after[:1] in ("", ".") and not SETTINGS.fullmatch(before[:-1]):
            yield Place(code, [path] if code in codes else [], is_sure=not before)
            return


def spellings(code: str) -> list[str]:
    """A bare language may be kept under its main region, as `en` is under `en-US`."""
    main = {"en": ["en-US", "en-GB"]}.get(code, [f"{code}-{code.upper()}", languages.base(code)])
    names = [own for name in (code, *main) for own in (name, name.replace("-", "_"))]
    return list(dict.fromkeys(own for name in names for own in (name, name.lower(), name.upper())))
