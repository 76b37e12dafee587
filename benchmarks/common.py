"""Where the benchmarks find their data, and how they time and print."""

import contextlib
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

import httpx
import numpy as np

from configs.command_line import quiet_tensorflow

quiet_tensorflow()

# The exit status of a command that found something.
FINDINGS = 1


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


def with_mean(rows: Iterable[Sequence[Any]]) -> Iterator[Sequence[object]]:
    seen = []
    for row in rows:
        seen.append(row[1:])
        yield row
    yield ["mean", *np.mean(seen, axis=0).tolist()]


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


def run_module(*arguments: str | Path, statuses: Sequence[int] = (0,)) -> Cost:
    """Runs `python -m` to its end, and returns its time and peak memory, start-up included."""
    start = time.perf_counter()
    command = [sys.executable, "-m", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9)


class Server(NamedTuple):
    address: str
    pid: int
    log: IO[str]


@contextlib.contextmanager
def serving(base: Path, *flags: str) -> Iterator[Server]:
    """Runs the embedded server on a free port, with one model that is called `default`."""
    command = [sys.executable, "-m", "serving.server", "--model_base_path", str(base), "--port=0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            address = next(line for line in server.stderr if line.startswith("Listening")).split()[-1]
            yield Server(address, server.pid, server.stderr)
        finally:
            server.terminate()


@contextlib.contextmanager
def reviewing(file: Path, *flags: str) -> Iterator[httpx.Client]:
    """Runs the web app in the folder of a file, and yields its editor's client once it has nothing to do."""
    command = [sys.executable, "-m", "postedit", "review", file.name, "--port=0", *flags]
    options: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, cwd=file.parent, **options) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().strip()
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                while (status := client.post("api/status", json={}).json())["activity"]:
                    time.sleep(0.2)
                if status["problems"]:
                    raise RuntimeError(status["problems"])
                yield client
        finally:
            server.terminate()
