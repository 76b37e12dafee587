"""Lists the files below a folder, and the folders that cannot be looked into."""

import os
import re
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple


class Closed(NamedTuple):
    """A folder whose files are not known."""

    path: Path
    # Why, and the mend.
    reason: str


class Walk:
    """Passes over what git ignores. Outside a clone, it passes over hidden folders and `node_modules`."""

    def __init__(self, is_excluded: Callable[[Path], bool], follows: Callable[[Path], bool]) -> None:
        """`follows` tells whether to go through a link to a folder."""
        self._is_excluded, self._follows = is_excluded, follows
        self._followed: set[Path] = set()

    def below(self, top: Path) -> Iterator[Path | Closed]:
        waiting = [(top, _ignored(top))]
        while waiting:
            folder, ignored = waiting.pop()
            try:
                # A folder may be open to listing and closed to entering.
                os.stat(f"{folder}/.")  # noqa: PTH116
                with os.scandir(folder) as listing:
                    entries = sorted(listing, key=lambda entry: entry.name)
            except OSError as error:
                yield Closed(folder, f"cannot be read ({error.strerror}). Mend its permissions")
                continue
            if not entries and _is_submodule(folder):
                yield Closed(
                    folder, "is a submodule that is not checked out. Run git submodule update --init"
                )
            if folder != top and any(entry.name == ".git" for entry in entries):
                ignored = _ignored(folder)
            for entry in entries:
                path = folder / entry.name
                if entry.name == ".git" or (ignored and path in ignored):
                    continue
                if entry.is_symlink() and not os.access(path, os.F_OK):
                    yield Closed(path, "is a link that leads nowhere. Mend it")
                elif not entry.is_dir():
                    yield path
                elif self._is_excluded(path) or (ignored is None and _is_tooling(entry.name)):
                    continue
                elif not entry.is_symlink():
                    waiting.append((path, ignored))
                elif self._is_new(path) and self._follows(path):
                    self._followed.add(path.resolve())
                    waiting.append((path, None))
                elif self._is_new(path) and not path.resolve().is_relative_to(top.resolve()):
                    yield Closed(path, "is a link to a folder elsewhere. Give it as a PATH")

    def _is_new(self, link: Path) -> bool:
        """A link to a folder above itself would lead round for ever."""
        target = link.resolve()
        return target not in self._followed and not link.parent.resolve().is_relative_to(target)


def _is_tooling(name: str) -> bool:
    return name.startswith(".") or name == "node_modules"


def _ignored(folder: Path) -> set[Path] | None:
    """Returns None outside a clone, and for a folder that was asked for although git ignores it."""
    listed = _git(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    if listed is None:
        return None
    ignored = {folder / os.fsdecode(name) for name in listed.split(b"\0") if name}
    return None if folder in ignored else ignored


def _is_submodule(folder: Path) -> bool:
    """An archive of a project has no index, but still has `.gitmodules`."""
    folder = folder.resolve()
    if (_git(folder.parent, "ls-files", "--stage", "--", folder.name) or b"").startswith(b"160000"):
        return True
    lists = (above / ".gitmodules" for above in folder.parents)
    if not (listing := next(filter(os.path.isfile, lists), None)):
        return False
    paths = re.findall(r"(?m)^\s*path\s*=\s*(.+)", listing.read_text(encoding="utf-8", errors="replace"))
    return any(listing.parent / path.strip() == folder for path in paths)


def _git(folder: Path, *arguments: str) -> bytes | None:
    command = ["git", "-c", "core.fsmonitor=false", "--literal-pathspecs", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except FileNotFoundError:
        return None
    return None if done.returncode else done.stdout
