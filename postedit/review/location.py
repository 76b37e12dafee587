"""Where a project's store is, and keeping it out of git: it holds people's names and times."""

import logging
import os
import re
import shutil
import subprocess
from pathlib import Path

from postedit.checking import settings_file

DEFAULT_NAME = "postedit-review.sqlite"
_log = logging.getLogger("postedit")


def default() -> Path:
    """Returns the project's nearest store, here or above. A new one goes into its top folder."""
    folders = []
    for folder in (Path.cwd(), *Path.cwd().parents):
        folders.append(folder)
        if (folder / ".git").exists():
            break
    stores = (folder for folder in folders if os.access(folder / DEFAULT_NAME, os.W_OK))
    tops = (
        folder for folder in folders if (folder / settings_file.NAME).exists() or (folder / ".git").exists()
    )
    home = next(stores, None) or next(tops, Path.cwd())
    return Path(os.path.relpath(home / DEFAULT_NAME))


def hide_from_git(store: Path) -> None:
    """Lists the store, its journal and its lock in the clone's own excludes, which git never tracks."""
    store = store.resolve()
    if not (found := _git(store, "rev-parse", "--git-path", "info/exclude", "--show-prefix")):
        return
    excludes_name, folder = found.split("\n")[:2]
    excludes = store.parent / excludes_name
    names = (store.name, f"{store.name}-journal", f".{store.name}.lock")
    patterns = [os.fsencode("/" + re.sub(r"[\\*?\[ ]", r"\\\g<0>", folder + name)) for name in names]
    try:
        known = excludes.read_bytes().splitlines() if excludes.exists() else []
        if missing := [pattern for pattern in patterns if pattern not in known]:
            excludes.parent.mkdir(exist_ok=True)
            with excludes.open("ab") as stream:
                stream.write(b"\n".join([b"", b"# The store of postedit review", *missing, b""]))
    except OSError as error:
        _log.warning("%s: %s. Add %s to your .gitignore.", excludes, error.strerror, store.name)
    if _git(store, "--literal-pathspecs", "ls-files", "--", store.name):
        _log.warning("%s is in git, and holds people's names. Take it out with git rm --cached.", store)


def _git(store: Path, *words: str) -> str:
    """Returns nothing outside a repository, or without git."""
    if not shutil.which("git"):
        return ""
    command = ["git", "-c", "core.fsmonitor=false", "-C", str(store.parent), *words]
    done = subprocess.run(command, capture_output=True, check=False)
    return "" if done.returncode else os.fsdecode(done.stdout)
