"""Finds the files of translations below some folders."""

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation

_FOR_TRANSLATIONS = re.compile(r"(?i)locale|i18n|l10n|lang|transl|messages|strings")


def files(paths: Sequence[Path], reading: Reading, excluded: Sequence[str] = ()) -> list[Path]:
    """A file that is named is taken whatever git says of it, unless it holds the source texts."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            found += (file for file in sorted(_below(path)) if _holds_translations(file, reading))
        elif not path.exists():
            raise UserError(f"{path}: no such file or folder.")
        elif not _is_source(path, reading):
            found.append(path)
    distinct = {file.resolve(): Path(os.path.relpath(file)) if _is_near(file) else file for file in found}
    return [file for real, file in distinct.items() if not _is_excluded(real, excluded)]


def _is_near(file: Path) -> bool:
    return file.absolute().is_relative_to(Path.cwd())


def _is_excluded(file: Path, patterns: Sequence[str]) -> bool:
    """A pattern that matches a folder excludes all below it."""
    if not patterns:
        return False
    near = PurePosixPath(Path(os.path.relpath(file)).as_posix())
    return any(part.match(pattern.rstrip("/")) for part in (near, *near.parents[:-1]) for pattern in patterns)


def _below(folder: Path) -> Iterator[Path]:
    """Git knows what it ignores. A folder that it ignores as a whole was asked for by name."""
    listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(folder), *listing]
    try:
        listed = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False).stdout
    except FileNotFoundError:
        listed = b""
    if not listed:
        for parent, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
            yield from (Path(parent, name) for name in names)
    for name in dict.fromkeys(filter(None, listed.split(b"\0"))):
        path = folder / os.fsdecode(name)
        # A submodule is listed as its folder.
        if (path / ".git").exists() and path != folder and not path.is_symlink():
            yield from _below(path)
        else:
            yield path


def _holds_translations(path: Path, reading: Reading) -> bool:
    own = localisation.format_of(path)
    if not own or not path.is_file():
        return False
    if pairing := own.pairing(path, reading):
        if not pairing.language or _is_source(path, reading):
            return False
        # Without a source, it is reported only where its place says that it holds translations.
        if not pairing.sources and own.is_common and not _FOR_TRANSLATIONS.search("/".join(path.parts[-3:])):
            return False
    return own.recognises(path)


def _is_source(path: Path, reading: Reading) -> bool:
    if not (pairing := localisation.pairing(path, reading)):
        return False
    return pairing.is_source or any(source.exists() and source.samefile(path) for source in pairing.sources)
