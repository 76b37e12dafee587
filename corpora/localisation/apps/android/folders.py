"""Where Android, and the libraries that borrow its format, keep each language."""

import re
from collections.abc import Iterator
from pathlib import Path

from corpora.localisation.apps import naming
from corpora.segments import Flaw

# A tag as other platforms spell it, such as `pt-BR` or `zh_CN`.
_USUAL_TAG = r"[a-z]{2,3}(?:[-_](?:[A-Z]{2}|[A-Z][a-z]{3}|\d{3})){1,2}"
_FOLDER = re.compile(
    r"values(?P<network>(?:-mcc\d+|-mnc\d+)*)"
    rf"(?:-(?P<language>b\+[\w+]+|(?P<refused>{_USUAL_TAG})|[a-z]{{2,3}}(?:-r[A-Z]{{2}})?))?"
    r"(?P<others>(?:-.+)?)"
)
# The other qualifiers that have the shape of a language.
_NO_LANGUAGES = ("car", "hdr")


def places(path: Path, source_language: str) -> Iterator[naming.Place]:
    """A resource is known by its name, whichever file of its folder holds it."""
    if not (folder := _FOLDER.fullmatch(path.parent.name)):
        yield from naming.usual_places(path, source_language)
        return
    is_translated = folder["language"] and folder["language"] not in _NO_LANGUAGES
    code = folder["language"] if is_translated else source_language
    own = [f"values-{spelling}" for spelling in naming.spellings(source_language)]
    names = [f"values{folder['network']}{folder['others']}", "values", *own]
    folders = list(filter(Path.is_dir, map(path.parent.with_name, dict.fromkeys(names))))
    namesakes = [folder / path.name for folder in folders if (folder / path.name).is_file()]
    defaults = [folder for folder in folders if folder.name in names[:2]] or folders
    files = [*namesakes[:1], *(file for folder in defaults for file in files_in(folder))]
    yield naming.Place(code, [list(dict.fromkeys(files))])


def flaws(path: Path) -> Iterator[Flaw]:
    folder = _FOLDER.fullmatch(path.absolute().parent.name)
    if folder and folder["refused"] and is_for_aapt(path):
        language, *rest = re.split("[-_]", folder["refused"])
        has_only_region = len(rest) == 1 and len(rest[0]) == 2
        tag = f"{language}-r{rest[0]}" if has_only_region else "+".join(["b", language, *rest])
        name = folder[0].replace(folder["refused"], tag)
        yield Flaw(1, "", "file", f"the folder's name stops the build; rename {folder[0]} to {name}")


def files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("*.xml") if not file.name.startswith("."))


def siblings(path: Path) -> list[Path]:
    """Returns the other files that hold a language's resources."""
    folder = path.absolute().parent
    if not _FOLDER.fullmatch(folder.name):
        return []
    return [file for file in files_in(folder) if file.name != path.name]


def is_for_compose(path: Path) -> bool:
    return _is_in(path, "composeResources")


def is_for_aapt(path: Path) -> bool:
    """Compose Multiplatform and moko-resources read the files themselves, and are less strict."""
    return not is_for_compose(path) and not _is_in(path, "moko-resources")


def _is_in(path: Path, name: str) -> bool:
    return path.absolute().parent.parent.name == name
