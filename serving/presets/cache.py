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

import filelock

from configs.errors import UserError
from corpora.files import flush
from serving import locations

_LISTING = ".listing"
_ROOT = Path(__file__).parents[2]
_log = logging.getLogger("postedit")


def cached_run(preset: Path) -> Path:
    """Returns the RUN, and builds it on first use. It appears whole or not at all."""
    run = place(preset)
    if not _is_whole(run):
        run.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(run.with_suffix(".lock")):
            if not _is_whole(run):
                shutil.rmtree(run, ignore_errors=True)
                _log.info("Setting up the %s preset in %s. It %s.", preset.name, run, first_use(preset.name))
                _build(preset, run)
    return run


def first_use(name: str) -> str:
    """Returns what it costs, as the end of a sentence."""
    download, kept = (0.5, 1.0) if name == locations.SMALL_TAGGER else (1.9, 4.2)
    return f"downloads {download} GB from the Hugging Face hub once, and keeps {kept} GB in your cache folder"


def place(preset: Path) -> Path:
    """The name changes with the adapter, and with the code that makes its graph."""
    digest = hashlib.sha256()
    code = (
        path
        for pattern in (
            "models/**/*.py",
            "export/**/*.py",
            "corpora/syntaxes/patterns.py",
            "corpora/text.py",
            "configs/limits.py",
        )
        for path in _ROOT.glob(pattern)
    )
    adapters = filter(None, [preset, locations.tagger_of(preset)])
    for path in [*(path for folder in adapters for path in sorted(folder.glob("*.*"))), *sorted(code)]:
        digest.update(path.read_bytes())
    return Path(locations.cache_folder(), "presets", f"{preset.name}-{digest.hexdigest()[:12]}")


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
    partial = run.with_suffix(".partial")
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
    ours = run / "export" / "1" / locations.ENCODER_WEIGHTS
    for theirs in run.parent.glob(f"*/export/1/{locations.ENCODER_WEIGHTS}"):
        with contextlib.suppress(OSError):
            if theirs != ours and filecmp.cmp(ours, theirs, shallow=False):
                (run / "link").hardlink_to(theirs)
                (run / "link").replace(ours)
                return
