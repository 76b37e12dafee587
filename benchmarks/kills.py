"""Kills training runs and pushes at random moments, and checks what they leave.

usage: python -m benchmarks.kills
"""

import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.common import print_table, run_module
from corpora.tagging.reading import EXAMPLE
from serving import locations
from serving.runners.local import LocalModel

KILLS = 20
Arguments = Sequence[str | Path]


def killed(arguments: Arguments, seconds: float) -> bool:
    """Runs `python -m`, and sends SIGKILL if it takes longer than `seconds`."""
    try:
        subprocess.run([sys.executable, "-m", *arguments], capture_output=True, timeout=seconds, check=True)
    except subprocess.TimeoutExpired:
        return True
    return False


def unservable(base: Path) -> int:
    failures = 0
    for folder in locations.versions(base).values():
        try:
            LocalModel(folder).warm_up()
        except Exception:
            failures += 1
    return failures


def training_row(arguments: Arguments, run: Path, start_up: float, rng: random.Random) -> list[object]:
    """Each run is killed and restarted until it ends. Moments before start-up ends would test nothing."""
    seconds = run_module(*arguments, "--out", run).seconds
    expected, again = json.loads((run / "metrics.json").read_text()), run.with_name("again")
    kills = runs = broken = different = 0
    while kills < KILLS // 2:
        while not (again / "metrics.json").exists():
            kills += killed(
                [*arguments, "--out", again], rng.uniform(start_up, seconds) if kills < KILLS // 2 else 600
            )
            broken += unservable(again / "export")
        runs, different = runs + 1, different + (json.loads((again / "metrics.json").read_text()) != expected)
        shutil.rmtree(again)
    return [arguments[0], kills, broken, f"{different} of {runs}"]


def push_row(run: Path, base: Path, start_up: float, rng: random.Random) -> list[object]:
    # Too few of the run's rows are held out to compare it with its earlier copies.
    push: Arguments = ["export.push", run, "--to", base, "--force"]
    run_module(*push)
    seconds, kills = run_module(*push).seconds, 0
    while kills < KILLS:
        kills += killed(push, rng.uniform(start_up, seconds))
    run_module(*push)
    return ["export.push", kills, unservable(base), "–"]


def rows(folder: Path) -> Iterator[list[object]]:
    rng, start_up = random.Random(0), run_module("export.saved_model").seconds
    run_module("postedit", "simulate", "--output", folder / "crowd.csv", "--ranked_share", "1")
    yield training_row(["trainers.vdagger", "--train", EXAMPLE], folder / "tagger", start_up, rng)
    yield training_row(["trainers.siamese", "--data", folder / "crowd.csv"], folder / "ranker", start_up, rng)
    yield push_row(folder / "ranker", folder / "base", start_up, rng)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        header = ["", "kills", "versions that fail to serve", "runs whose metrics differ"]
        print_table("SIGKILL at random moments", header, rows(Path(scratch)))
