"""The patterns with which a user names files, as in `--exclude`."""

import glob
import os
from pathlib import Path

from configs.reading import Reading
from corpora.syntaxes.own_pattern import PREFIX


def matches(path: Path, pattern: str, root: Path | None = None) -> bool:
    """Tells whether a pattern matches the end of a file's path, or that of a folder above the file.

    The folders that count are those within the project: below `root`, or else below the top of the file's git
    clone. So the answer is the same from any working folder.
    """
    path = whole(path)
    if not Path(pattern).parts:
        return False
    if Path(pattern).parts[0] == "..":
        pattern = str(whole(Path(pattern)))
    top = root if root and path.is_relative_to(root) else clone_of(path.parent)
    # As for git, a slash at the start stands for the top of the project.
    if top and pattern.startswith("/") and not Path(pattern).is_relative_to(top):
        pattern = f"{glob.escape(str(top))}{pattern}"
    within = (folder for folder in path.parents if not (top and top.is_relative_to(folder)))
    return any(part.match(pattern) for part in (path, *within))


def whole(path: Path) -> Path:
    """Returns the absolute path. A link is not followed, since its own name may be the language."""
    return Path(os.path.normpath(path.absolute()))


def shown(path: Path) -> Path:
    """Returns a path as messages give it: relative, if it is within the working folder."""
    return Path(os.path.relpath(path)) if whole(path).is_relative_to(Path.cwd()) else path


def syntax_for(path: Path, reading: Reading) -> str:
    """Returns the syntax that the user has named for a file, if any."""
    return next((name for name in reversed(_named(path, reading)) if not name.startswith(PREFIX)), "")


def patterns_for(path: Path, reading: Reading) -> list[str]:
    """Returns the user's own patterns of placeholders for a file, each as `pattern:REGEX`."""
    return [name for name in _named(path, reading) if name.startswith(PREFIX)]


def _named(path: Path, reading: Reading) -> list[str]:
    return [name for pattern, name in reading.syntaxes if matches(path, pattern, reading.root)]


def clone_of(folder: Path) -> Path | None:
    """A submodule, whose `.git` is a file, is part of the clone that holds it."""
    tops = [above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")]
    return next((top for top in tops if (top / ".git").is_dir()), tops[-1] if tops else None)
