"""A RUN folder while it is being written.

All work happens in `RUN/unfinished`. The results move up only when they are complete, `metrics.json`
last, so that file marks a finished run, and a crash never damages an earlier one.
"""

import contextlib
import json
import logging
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import filelock

from configs.errors import UserError
from configs.loading import to_yaml
from corpora.files import flush, replacing
from corpora.tagging.writing import write_json
from export.release import base_path, data_files

UNFINISHED = "unfinished"
RESULTS = ("config.yaml", "model.keras", "logs", "export", data_files.IN_A_RUN, "metrics.json")
_JOB = "job.json"
_log = logging.getLogger("postedit")


def check_free(out: Path, overwrite: bool) -> None:
    """Refuses to train into a place where something would be lost."""
    if out.exists() and not out.is_dir():
        raise UserError(f"{out}: is a file. Give --out a new folder.")
    names = {path.name for path in out.iterdir() if not path.name.startswith(".")} if out.is_dir() else set()
    if {"metrics.json", "config.yaml", "model.keras"} <= names:
        if not overwrite:
            raise UserError(f"{out}: holds a finished run. Choose another --out, or add --overwrite.")
    elif names & set(RESULTS) and not (out / UNFINISHED / "metrics.json").exists():
        taken = min(names & set(RESULTS))
        raise UserError(f"{out}: is not a run, and its {taken} would be replaced. Choose another --out.")
    if UNFINISHED in names and not (out / UNFINISHED / _JOB).exists():
        foreign = [path for path in (out / UNFINISHED).iterdir() if not path.name.startswith(".")]
        if foreign:
            raise UserError(
                f"{out}: is not a run, and its {UNFINISHED} would be replaced. Choose another --out."
            )


@contextlib.contextmanager
def writing(out: Path, config: Any, data: Mapping[str, object], overwrite: bool) -> Iterator[Path]:
    """Yields the folder to write the results in, with any checkpoints that the same job left there."""
    work = out / UNFINISHED
    out.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(out / ".lock").acquire(timeout=0)
    except filelock.Timeout:
        raise UserError(f"{out}: another process is training into it. Choose another --out.") from None
    with lock:
        job = json.dumps({"config": to_yaml(config), "data": data})
        if (work / "metrics.json").exists() and not (out / "metrics.json").exists():
            # A crash came while complete results were being moved up. Only the same job may redo them.
            _publish(work, out)
            overwrite = overwrite or (work / _JOB).read_text(encoding="utf-8") == job
        check_free(out, overwrite)
        _start(work, job, overwrite)
        (work / "config.yaml").write_text(to_yaml(config), encoding="utf-8")
        yield work
        _publish(work, out)
        _clear(work)
    (out / ".lock").unlink(missing_ok=True)


def write_metrics(work: Path, metrics: Mapping[str, Any]) -> None:
    """Writes the last of the results."""
    flush(work)
    write_json(metrics, work / "metrics.json")


def _start(work: Path, job: str, overwrite: bool) -> None:
    if any(work.glob("*.checkpoint")):
        if (work / _JOB).read_text(encoding="utf-8") == job:
            _log.info("Going on from the last checkpoint in %s.", work)
            for name in reversed(RESULTS):
                _remove(work / name)
            return
        if not overwrite:
            raise UserError(
                f"{work.parent}: holds an unfinished run with other settings or data. Repeat its command "
                "to finish it, or add --overwrite to discard it."
            )
    _clear(work)
    work.mkdir()
    with replacing(work / _JOB) as scratch:
        scratch.write_text(job, encoding="utf-8")


def _publish(work: Path, out: Path) -> None:
    (out / "metrics.json").unlink(missing_ok=True)
    for name in RESULTS:
        if name == "export":
            # A server on RUN/export goes by the number alone, and clients may still use an earlier version.
            if (work / name / "1").exists():
                (out / name).mkdir(exist_ok=True)
                (work / name / "1").rename(out / name / str(base_path.next_version(out / name)))
        elif (work / name).exists():
            _remove(out / name)
            (work / name).rename(out / name)


def _clear(work: Path) -> None:
    """Removes the job's description last, so that what a crash leaves is still known to be ours."""
    for path in list(work.glob("*")):
        if path.name != _JOB:
            _remove(path)
    _remove(work)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
