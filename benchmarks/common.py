"""Where the benchmarks find their data, and how they time and print."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from configs.command_line import quiet_tensorflow

quiet_tensorflow()


def data(name: str) -> str:
    """Returns a path below $POSTEDIT_DATA; docs/results.md says what that folder holds."""
    if "POSTEDIT_DATA" not in os.environ:
        sys.exit("Set POSTEDIT_DATA to the folder that holds wmt16-en-de/ and trails/.")
    return str(Path(os.environ["POSTEDIT_DATA"], name))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, each row as soon as it is known."""
    print(f"\n{title} ({os.cpu_count()} cores, {platform.machine()})\n")
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(
            f"| {' | '.join(figure(cell) if isinstance(cell, float) else str(cell) for cell in row)} |",
            flush=True,
        )


def figure(value: Any) -> str:
    return "–" if value != value else f"{value:.3f}".replace("0.", ".", int(abs(value) < 0.9995))


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def run_module(*arguments: str | Path) -> Cost:
    """Runs `python -m` to its end, and returns its time and peak memory, start-up included."""
    start = time.perf_counter()
    command = [sys.executable, "-m", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9)
