"""Keeps the whole RUN of a preset that ships as an adapter, in the user's cache folder."""

import contextlib
import filecmp
import hashlib
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

from configs.errors import UserError
from corpora.files import flush
from serving.presets import pruning
from serving.presets.card import read_sizes

# Digests of what this code builds from a small preset of each kind: the graph, the weights and the 8-bit
# encoder. tests/serving/test_preset_key.py computes them, and fails until they are the ones here.
TAGGER_GRAPHS = {"word pieces": "17becf944b6c", "sentence pieces": "e80a034a65b7"}
RANKER_GRAPH = "f4b9113c39ee"
_LISTING = ".listing"
_ROOT = Path(__file__).parents[2]
_log = logging.getLogger("postedit")


def cached_run(preset: Path, tagger: Path | None, cache: Path) -> Path:
    """Returns the RUN, and builds it on first use. It appears whole or not at all.

    Args:
        tagger: the preset that a ranker's preset holds.
    """
    run = place(preset, tagger, cache)
    # A cache that was filled beforehand may be read-only.
    with contextlib.suppress(OSError):
        pruning.claim(run, preset)
        pruning.prune(cache)
    if not _is_whole(run):
        with pruning.lock_of(run):
            if not _is_whole(run):
                shutil.rmtree(run, ignore_errors=True)
                size = read_sizes(preset).build_gb
                _log.info("Setting up the %s preset once, in %s. It adds %s GB.", preset.name, run, size)
                _build(preset, run)
    return run


def place(preset: Path, tagger: Path | None, cache: Path) -> Path:
    """The name changes with the preset's files, and with what the code makes of them."""
    digest = hashlib.sha256("".join(TAGGER_GRAPHS.values()).encode())
    files = sorted(preset.glob("*.*"))
    if tagger:
        digest.update(RANKER_GRAPH.encode())
        files += sorted(tagger.glob("*.*"))
    for path in files:
        digest.update(path.read_bytes())
    return cache / f"{preset.name}-{digest.hexdigest()[:12]}"


def _is_whole(run: Path) -> bool:
    """Cleaners of caches delete single files, such as the largest or the least used."""
    listing = run / _LISTING
    return listing.exists() and set(listing.read_text(encoding="utf-8").splitlines()) <= set(
        _listing(run).splitlines()
    )


def _listing(run: Path) -> str:
    files = sorted(path for path in run.rglob("*") if path.is_file() and path.name != _LISTING)
    return "\n".join(f"{path.stat().st_size} {path.relative_to(run)}" for path in files)


def _build(preset: Path, run: Path) -> None:
    """Another process does the work, so that Keras and the whole encoder stay out of this one."""
    partial = run.with_name(f"{run.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    paths = os.pathsep.join(filter(None, [str(_ROOT), os.environ.get("PYTHONPATH")]))
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "export.pretrained.preset", preset, partial],
            env=os.environ | {"PYTHONPATH": paths},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        if done.returncode:
            ended = (
                f"{preset.name}: setting it up ended with status {done.returncode}. It needs 4 GB of memory."
            )
            raise UserError(done.stdout.strip() or ended)
        _share_encoder(partial)
        (partial / _LISTING).write_text(_listing(partial), encoding="utf-8")
        flush(partial)
        partial.rename(run)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _share_encoder(run: Path) -> None:
    """Presets with the same encoder keep one file of it, where the file system has hard links."""
    [ours] = run.glob("export/1/variables/*.data-00000-*")
    for theirs in run.parent.glob(f"*/{ours.relative_to(run).as_posix()}"):
        with contextlib.suppress(OSError):
            if theirs != ours and filecmp.cmp(ours, theirs, shallow=False):
                (run / "link").hardlink_to(theirs)
                (run / "link").replace(ours)
                return
