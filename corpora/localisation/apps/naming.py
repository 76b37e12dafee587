"""Tells a file's language and its source from its path, by each platform's own naming."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import languages

_ANDROID = re.compile(r"values((?:-mcc\d+|-mnc\d+)*)(?:-(b\+[\w+]+|[a-z]{2,3}(?:-r[A-Z]{2})?))?((?:-.+)?)")
_CODE = r"[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?"
_FOLDERS_UP = 4


class Pairing(NamedTuple):
    language: str
    source_language: str
    # None if the file is a source itself, or if none was found.
    source: Path | None

    @property
    def is_source(self) -> bool:
        return self.source is None and bool(self.language) and self.language == self.source_language


def pairing(path: Path, reading: Reading) -> Pairing:
    source_language = languages.normalised(reading.source_language or _default_locale(path) or "en")
    named = list(_readings(path.absolute(), source_language))
    language = languages.normalised(reading.target_language or next((code for code, _ in named), ""))
    if reading.source_file:
        return Pairing(language, source_language, Path(reading.source_file))
    for code, sources in named:
        code = languages.normalised(code)
        source = next((source for source in sources if source.is_file()), None)
        if code == source_language or (source and source.samefile(path)):
            return Pairing(source_language, source_language, None)
        if source:
            return Pairing(languages.normalised(reading.target_language) or code, source_language, source)
    return Pairing(language, source_language, None)


def paired(path: Path, reading: Reading) -> tuple[Pairing, Path]:
    found = pairing(path, reading)
    if found.is_source:
        raise UserError(
            f"{path}: holds the source texts. Give a translation of it, or another --source_language."
        )
    if not found.source:
        raise UserError(
            f"{path}: no {found.source_language} file of this name was found, to take the sources from. Name "
            "it with --source_file, or its language with --source_language."
        )
    return found, found.source


def _readings(path: Path, source_language: str) -> Iterator[tuple[str, list[Path]]]:
    """Yields each part of the path that can be a language, with the places where its source would be."""
    spellings = _spellings(source_language)
    folder = path.parent
    if path.suffix == ".xml":
        if android := _ANDROID.fullmatch(folder.name):
            code = android[2] if android[2] and languages.is_code(android[2]) else source_language
            names = [f"values{android[1]}{android[3]}", "values", *(f"values-{own}" for own in spellings)]
            yield code, [folder.with_name(name) / path.name for name in names]
        return
    if folder.suffix == ".lproj":
        code = source_language if folder.stem in ("Base", "English") else folder.stem
        yield code, [folder.with_name(f"{own}.lproj") / path.name for own in (*spellings, "Base", "English")]
        return
    for start in (0, *(sign.end() for sign in re.finditer("[-_.]", path.stem))):
        before, code = path.stem[:start], path.stem[start:]
        if re.fullmatch(_CODE, code) and languages.is_code(code):
            # Java's bundles, and a few others, keep the source under the bare name.
            stems = [*(before + own for own in spellings), *([before[:-1]] if before[:-1] else [])]
            yield code, [path.with_name(stem + path.suffix) for stem in stems]
    for above in list(path.parents)[:_FOLDERS_UP]:
        if re.fullmatch(_CODE, above.name) and languages.is_code(above.name):
            below = path.relative_to(above)
            inner = [below, *(Path(str(below).replace(above.name, own)) for own in spellings)]
            yield above.name, [above.with_name(own) / rest for own in spellings for rest in inner]


def _spellings(code: str) -> list[str]:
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
