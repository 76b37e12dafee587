"""Trains on two workers, kills one, starts both again, and sets the result beside single processes.

usage: unshare -rn sh -c 'ip link set lo up && python -m benchmarks.workers'

Workers listen on every interface, so this is for a network namespace that has only loopback.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.common import data, print_table, run_module

_ADDRESSES = ["127.0.0.1:23451", "127.0.0.1:23452"]


def _start(words: Sequence[str], folder: Path, index: int) -> subprocess.Popen[bytes]:
    """Each has an --out of its own, as on machines that share no disk."""
    config = json.dumps({"cluster": {"worker": _ADDRESSES}, "task": {"type": "worker", "index": index}})
    with (folder / f"{index}.log").open("w") as log:
        command = [sys.executable, "-m", *words, "--out", str(folder / str(index))]
        return subprocess.Popen(command, env=os.environ | {"TF_CONFIG": config}, stdout=log, stderr=log)


def train_twice(words: Sequence[str], folder: Path, patience: float = 400) -> dict[str, Any]:
    """The first time, the second worker is killed once there is a checkpoint, and then the chief."""
    for killing in (True, False):
        workers, end = [_start(words, folder, index) for index in (0, 1)], time.monotonic() + patience
        try:
            while all(worker.poll() is None for worker in workers) and time.monotonic() < end:
                if killing and any(folder.glob("0/unfinished/*.checkpoint")):
                    workers[1].kill()
                    break
                time.sleep(0.02)
            statuses = [] if killing else [worker.wait(30) for worker in workers]
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    logs = [(folder / f"{index}.log").read_text() for index in (0, 1)]
    if any(statuses):
        raise RuntimeError("\n".join(logs))
    return {
        "weights": [re.findall(r"ends with weights (\w+)", log) for log in logs],
        "resumed": "Going on from the last checkpoint" in logs[0],
        "written": [(folder / str(index)).exists() for index in (0, 1)],
        "dev": _dev(folder / "0"),
    }


def _dev(run: Path) -> dict[str, float]:
    return json.loads((run / "metrics.json").read_text())["dev"]


def main() -> None:
    words = ["trainers.vdagger", "--train", data("wmt16-en-de/train"), "--dev", data("wmt16-en-de/dev")]
    with tempfile.TemporaryDirectory() as scratch:
        both = train_twice(words, Path(scratch))
        equal = both["weights"][0] == both["weights"][1] != []
        rows = [
            [
                f"two workers, seed 0; resumed: {both['resumed']}, equal weights: {equal}",
                both["dev"]["f1_mult"],
            ]
        ]
        for seed in map(str, range(3)):
            run_module(*words, "--seed", seed, "--out", Path(scratch, f"seed-{seed}"))
            rows.append([f"one process, seed {seed}", _dev(Path(scratch, f"seed-{seed}"))["f1_mult"]])
    print_table("The default tagger on WMT16", ["", "dev F1-MULT"], rows)


if __name__ == "__main__":
    main()
