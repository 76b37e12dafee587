"""The history of a PO file under git: each commit that changes a `msgstr` gives a version."""

import functools
import logging
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora.histories.history import Credit, History
from corpora.localisation import po
from corpora.tagging.segments import Segment

# An author, a date, and the file's blobs before and after.
_COMMIT = re.compile(r"\x01(.*)\x02(.*)\n+:\d+ \d+ (\w+) (\w+) ")
_log = logging.getLogger("postedit")


def histories(path: Path, reading: Reading) -> Iterator[History]:
    """A commit is compared with its own parent, so the edits of two branches come out as rivals."""
    present = {segment.id: segment for segment in po.segments(path, reading)}
    found = {name: History(segment.source, str(path), name) for name, segment in present.items()}

    @functools.lru_cache(4)
    def revision(blob: str) -> dict[str, Segment] | None:
        if not blob.strip("0"):
            return {}
        data = _git(path, "cat-file", "blob", blob)
        try:
            return {segment.id: segment for segment in po.parse(data, f"{path} at {blob[:8]}", reading)}
        except UserError as error:
            _log.warning("Passing over %s", error)
            return None

    options = [
        "--follow",
        "--full-history",
        "--raw",
        "--root",
        "--no-abbrev",
        "--topo-order",
        "--no-show-signature",
        "--no-color",
    ]
    log = _git(
        path, "log", *options, "--encoding=UTF-8", "--format=%x01%aN%x02%aI", "--", path.resolve().name
    )
    if not (commits := _COMMIT.findall(log.decode(errors="replace"))):
        raise UserError(f"{path}: no commit has this file. Give one that git tracks.")
    for author, date, *blobs in reversed(commits):
        before, after = map(revision, blobs)
        for name, segment in (after or {}).items():
            old = before[name].translation if before and name in before else ""
            if name in found and segment.translation != old:
                if before is not None:
                    found[name].reach(old)
                found[name].edit(segment.translation, Credit(author, "fuzzy" * segment.draft, date))
    for name, history in found.items():
        history.reach(present[name].translation)
        yield history


def _git(path: Path, *arguments: str) -> bytes:
    command = ["git", "--literal-pathspecs", "-C", str(path.resolve().parent), *arguments]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").partition("\n")[0]
        raise UserError(f"{path}: git says: {reason}. Give a PO file in a clone that has its history.")
    return done.stdout
