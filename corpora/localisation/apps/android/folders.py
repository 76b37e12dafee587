"""Where Android, and the libraries that borrow its format, keep each language."""

import re
from collections.abc import Iterator
from pathlib import Path

from corpora.localisation.apps import naming

_FOLDER = re.compile(
    r"values(?P<network>(?:-mcc\d+|-mnc\d+)*)"
    r"(?:-(?P<language>b\+[\w+]+|[a-z]{2,3}(?:-r[A-Z]{2})?))?(?P<others>(?:-.+)?)"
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
