"""Changes a base path so that a server that polls it only ever sees whole versions."""

import contextlib
import itertools
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

import filelock

from configs.errors import UserError
from corpora.files import flush
from serving import locations

_INCOMING = ".incoming-"
_WITHDRAWN = "withdrawn-"


def locked(base: Path) -> filelock.BaseFileLock:
    """Pushes and rollbacks take turns, so that each is judged against the one before it."""
    return filelock.FileLock(base / ".lock")


@contextlib.contextmanager
def staged(saved_model: Path, base: Path) -> Iterator[Path]:
    """Yields a copy in `base`, under a name that servers pass over. The caller holds the lock."""
    for abandoned in base.glob(f"{_INCOMING}*"):
        shutil.rmtree(abandoned)
    copy = base / f"{_INCOMING}{uuid.uuid4().hex}"
    try:
        # Modes are not copied: the source may be read-only, or private to a user that the server is not.
        for file in filter(Path.is_file, saved_model.rglob("*")):
            target = copy / file.relative_to(saved_model)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
        flush(copy)
        yield copy
    finally:
        shutil.rmtree(copy, ignore_errors=True)


def next_version(base: Path) -> int:
    """A withdrawn version's number is never used again."""
    withdrawn = [path.name.removeprefix(_WITHDRAWN).partition(".")[0] for path in base.glob(f"{_WITHDRAWN}*")]
    return max([0, *locations.versions(base), *map(int, filter(str.isdecimal, withdrawn))]) + 1


def publish(copy: Path) -> int:
    """Renames a staged copy to the next version."""
    version = next_version(copy.parent)
    copy.rename(copy.with_name(str(version)))
    return version


def roll_back(base: Path) -> tuple[int, int]:
    """Sets the highest version aside, and returns its number and that of the one that takes over."""
    if not base.is_dir():
        raise UserError(f"{base}: no such folder. Give the base path that holds the versions.")
    with locked(base):
        versions = locations.versions(base)
        if len(versions) < 2:
            raise UserError(f"{base}: has no earlier version to go back to. Push a good one instead.")
        *_, previous, highest = versions
        # A version copied in by hand may bring a withdrawn number back.
        names = (f"{_WITHDRAWN}{highest}" + (f".{n}" if n else "") for n in itertools.count())
        versions[highest].rename(next(base / name for name in names if not (base / name).exists()))
    return highest, previous
