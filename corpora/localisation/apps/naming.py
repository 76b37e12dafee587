"""Tells a file's language and its source from its path, by each platform's own naming."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import languages
from corpora.localisation.format import Pairing
from corpora.localisation.path_patterns import whole

_CODE = r"[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?"
_FOLDERS_UP = 4


class Place(NamedTuple):
    """A part of a path that can be a language, and where the file's source would then be."""

    code: str
    # The first that is there is taken. A list stands for several files that hold the sources together.
    sources: Sequence[Path | list[Path]]


Places = Callable[[Path, str], Iterable[Place]]
"""Is given a file's absolute path and the source language."""


def pairing(path: Path, reading: Reading, places: Places) -> Pairing:
    source_language = languages.normalised(reading.source_language or _default_locale(path) or "en")
    named = list(places(whole(path), source_language))
    language = languages.normalised(reading.target_language or next((code for code, _ in named), ""))
    if reading.source_file:
        return Pairing(language, source_language, (Path(reading.source_file),))
    for code, candidates in named:
        code = languages.normalised(code)
        sources = next(filter(None, map(_present, candidates)), ())
        if code == source_language or any(source.samefile(path) for source in sources):
            return Pairing(source_language, source_language)
        if sources:
            return Pairing(languages.normalised(reading.target_language) or code, source_language, sources)
    return Pairing(language, source_language)


def _present(files: Path | list[Path]) -> tuple[Path, ...]:
    return tuple(filter(Path.is_file, files if isinstance(files, list) else [files]))


def require_source(path: Path, found: Pairing) -> None:
    if found.is_source:
        raise UserError(
            f"{path}: holds the source texts. Give a translation of it, or another --source_language."
        )
    if found.lacks_source:
        raise UserError(
            f"{path}: no {found.source_language} file of this name was found, to take the sources from. Name "
            "it with --source_file, or its language with --source_language."
        )


def usual_places(path: Path, source_language: str) -> Iterator[Place]:
    """The language is the end of the file's name, or the name of a folder above it."""
    folder, codes = path.parent, spellings(source_language)
    if folder.suffix == ".lproj":
        code = source_language if folder.stem in ("Base", "English") else folder.stem
        yield Place(
            code, [folder.with_name(f"{own}.lproj") / path.name for own in (*codes, "Base", "English")]
        )
        return
    for start in (0, *(sign.end() for sign in re.finditer("[-_.]", path.stem))):
        before, code = path.stem[:start], path.stem[start:]
        if re.fullmatch(_CODE, code) and languages.is_code(code):
            # Java's bundles, and a few others, keep the source under the bare name.
            stems = [*(before + own for own in codes), *([before[:-1]] if before[:-1] else [])]
            yield Place(code, [path.with_name(stem + path.suffix) for stem in stems])
    for above in list(path.parents)[:_FOLDERS_UP]:
        if re.fullmatch(_CODE, above.name) and languages.is_code(above.name):
            below = path.relative_to(above)
            inner = [below, *(Path(str(below).replace(above.name, own)) for own in codes)]
            yield Place(above.name, [above.with_name(own) / rest for own in codes for rest in inner])


def spellings(code: str) -> list[str]:
    """A bare language may be kept under its main region, as `en` is under `en-US`."""
    main = {"en": ["en-US", "en-GB"]}.get(code, [f"{code}-{code.upper()}", languages.base(code)])
    forms = (own for name in (code, *main) for own in (name, name.replace("-", "_"), name.lower()))
    return list(dict.fromkeys(forms))


def _default_locale(path: Path) -> str:
    """A browser extension names its source language in its manifest."""
    locales = path.absolute().parent.parent
    if locales.name != "_locales" or not (manifest := locales.with_name("manifest.json")).is_file():
        return ""
    named = re.search(rb'"default_locale"\s*:\s*("[\w-]+")', manifest.read_bytes())
    return json.loads(named[1]) if named else ""
