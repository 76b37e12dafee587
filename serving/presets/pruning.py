"""Deletes the builds of presets that nothing uses any more.

Beside a build, BUILD.users holds a note for each installation that runs on it, and a lock for each process.
A build with no such folder is kept, since nothing says who uses it.
"""

import atexit
import contextlib
import functools
import hashlib
import os
import shutil
import time
import uuid
from pathlib import Path

import filelock

# So that going back a release, or a container that shares the cache, need not build again.
GRACE_SECONDS = 7 * 24 * 3600
_USERS = ".users"


def lock_of(build: Path) -> filelock.BaseFileLock:
    """Whoever makes, claims or deletes a build holds this."""
    return filelock.FileLock(build.with_name(f"{build.name}.lock"))


@functools.cache
def claim(build: Path, preset: Path) -> None:
    """Notes that the installation which holds `preset` runs on `build`, and this process until it ends."""
    users = build.with_name(build.name + _USERS)
    note = hashlib.sha256(os.fsencode(preset)).hexdigest()[:16] + ".installation"
    build.parent.mkdir(parents=True, exist_ok=True)
    with lock_of(build):
        users.mkdir(exist_ok=True)
        (users / note).write_bytes(os.fsencode(preset))
        process = filelock.FileLock(users / f"{uuid.uuid4().hex}.process", thread_local=False)
        process.acquire()
        atexit.register(process.release)
        (users / "last use").touch()
        for ended in _ended_processes(users):
            ended.unlink(missing_ok=True)
    for earlier in build.parent.glob(f"*{_USERS}/{note}"):
        if earlier.parent != users:
            earlier.unlink(missing_ok=True)


def prune(cache: Path) -> None:
    for users in cache.glob(f"*{_USERS}"):
        build = users.with_suffix("")
        # Another user's build may not be ours to read or delete.
        with contextlib.suppress(filelock.Timeout, OSError), lock_of(build).acquire(blocking=False):
            if not _is_in_use(users):
                for folder in (build, build.with_name(f"{build.name}.partial"), users):
                    shutil.rmtree(folder, ignore_errors=True)


def _is_in_use(users: Path) -> bool:
    if time.time() - (users / "last use").stat().st_mtime < GRACE_SECONDS:
        return True
    if any(Path(os.fsdecode(note.read_bytes())).exists() for note in users.glob("*.installation")):
        return True
    return bool(set(users.glob("*.process")) - set(_ended_processes(users)))


def _ended_processes(users: Path) -> list[Path]:
    """The system frees a lock when its process ends, however it ends."""
    ended = []
    for path in users.glob("*.process"):
        with contextlib.suppress(filelock.Timeout), filelock.FileLock(path).acquire(blocking=False):
            ended.append(path)
    return ended
