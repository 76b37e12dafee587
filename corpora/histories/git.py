"""The history of a localisation file under git: each commit that changes a translation gives a version."""

import functools
import logging
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation
from corpora.histories.history import Credit, History
from corpora.localisation.revisions import segments_of
from corpora.segments import Segment

# A commit, its author and date, and the file's blobs before and after.
_COMMIT = re.compile(r"\x01(\w+)\x02(.*)\x02(.*)\n+:\d+ \d+ (\w+) (\w+) ")
_log = logging.getLogger("postedit")


def histories(path: Path, reading: Reading) -> Iterator[History]:
    """A commit is compared with its own parent, so the edits of two branches come out as rivals."""
    present = {segment.id: segment for segment in localisation.segments(path, reading)}
    found = {name: History(segment.source, str(path), name) for name, segment in present.items()}

    pairing = localisation.pairing(path, reading)
    sources = pairing.sources if pairing else ()

    @functools.lru_cache(4)
    def revision(blob: str, source_blobs: tuple[str, ...]) -> dict[str, Segment] | None:
        if not blob.strip("0"):
            return {}
        tracked = (pair for pair in zip(sources, source_blobs, strict=True) if pair[1])
        source_data = {source: _git(path, "cat-file", "blob", own) for source, own in tracked}
        try:
            earlier = segments_of(_git(path, "cat-file", "blob", blob), path, reading, source_data)
        except UserError as error:
            _log.warning("Passing over %s at %s: %s", path, blob[:8], error)
            return None
        return {segment.id: segment for segment in earlier}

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
        path, "log", *options, "--encoding=UTF-8", "--format=%x01%H%x02%aN%x02%aI", "--", path.resolve().name
    )
    if not (commits := _COMMIT.findall(log.decode(errors="replace"))):
        raise UserError(f"{path}: no commit has this file. Give one that git tracks.")
    for commit, author, date, *blobs in reversed(commits):
        source_blobs = tuple(_source_blob(source, commit) for source in sources)
        before, after = (revision(blob, source_blobs) for blob in blobs)
        for name, segment in (after or {}).items():
            old = (
                before[name].translation
                if before and name in before and before[name].source == segment.source
                else ""
            )
            # A translation of an earlier wording of the source is no version of today's.
            if (
                name in found
                and segment.translation != old
                and segment.source.split() == found[name].source.split()
            ):
                if before is not None:
                    found[name].reach(old)
                found[name].edit(segment.translation, Credit(author, "fuzzy" if segment.draft else "", date))
    for name, history in found.items():
        history.reach(present[name].translation)
        yield history


def is_tracked(path: Path) -> bool:
    try:
        return bool(_git(path, "log", "-1", "--format=%H", "--", path.resolve().name))
    except (UserError, FileNotFoundError):
        return False


def _source_blob(source: Path, commit: str) -> str:
    """Returns the source file as it was at a commit, or nothing if it was not there."""
    listed = _git(source, "ls-tree", commit, "--", source.resolve().name).split()
    return listed[2].decode() if listed else ""


def _git(path: Path, *arguments: str) -> bytes:
    command = ["git", "--literal-pathspecs", "-C", str(path.resolve().parent), *arguments]
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").partition("\n")[0]
        raise UserError(f"{path}: git says: {reason}. Give a file in a clone that has its history.")
    return done.stdout
