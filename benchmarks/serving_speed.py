"""The embedded server beside the same SavedModel in process, and its memory over swaps. Linux only.

usage: python -m benchmarks.serving_speed TAGGER_RUN
"""

import concurrent.futures
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from benchmarks.common import data, print_table, serving
from corpora.tagging.reading import read_corpus
from export.release import base_path
from serving import locations, opening
from serving.runners.runner import Runner

SWAPS = 20
ROUNDS = 25
REQUESTS = 32


def latencies(model: Runner, requests: Sequence[dict[str, np.ndarray]]) -> list[float]:
    times = []
    for request in requests:
        start = time.perf_counter()
        model.predict("tokenized", request)
        times.append(time.perf_counter() - start)
    return times


def speed_rows(models: dict[str, Runner]) -> Iterator[list[object]]:
    corpus, rng = read_corpus(data("wmt16-en-de/dev")), np.random.default_rng(0)
    texts = {"source": np.array(corpus.sources, object), "translation": np.array(corpus.translations, object)}
    for batch, callers in ((1, 1), (64, 1), (64, 4)):
        draws = rng.integers(len(corpus.segments), size=(REQUESTS, batch))
        requests = [{name: column[rows] for name, column in texts.items()} for rows in draws]
        times: dict[str, list[float]] = {name: [] for name in models}
        seconds = dict.fromkeys(models, 0.0)
        # The two take turns, so that a slow spell of the machine falls on both.
        for name in [*models] * ROUNDS:
            start = time.perf_counter()
            with concurrent.futures.ThreadPoolExecutor(callers) as pool:
                for own in pool.map(
                    latencies, [models[name]] * callers, [requests[i::callers] for i in range(callers)]
                ):
                    times[name] += own
            seconds[name] += time.perf_counter() - start
        for name in models:
            p50, p99 = np.percentile(times[name], [50, 99]) * 1000
            rate, share = batch * len(times[name]) / seconds[name], seconds["in process"] / seconds[name]
            yield [name, batch, callers, f"{p50:.1f}", f"{p99:.1f}", f"{rate:,.0f}", f"{share:.0%}"]


def memory_rows(pid: int, log: IO[str], base: Path, model: Runner) -> Iterator[list[object]]:
    request = {"source": np.array(["a"] * 64, object), "translation": np.array(["b c"] * 64, object)}
    for swap in range(1, SWAPS + 1):
        with base_path.staged(base / "1", base) as copy:
            base_path.publish(copy)
        next(line for line in log if line.rstrip().endswith("END"))
        latencies(model, [request] * 20)
        if swap == 1 or swap % 5 == 0:
            kilobytes = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
            yield [swap, int(kilobytes) // 1000]


def main(run: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        base = Path(scratch)
        shutil.copytree(locations.saved_model(run), base / "1")
        with serving(base) as server:
            models = {
                "in process": opening.load(run).model,
                "gRPC": opening.load(f"grpc://{server.address}/default").model,
            }
            models["in process"].warm_up()
            header = ["", "batch", "callers", "p50 ms", "p99 ms", "segments a second", "of in process"]
            print_table("Tagging WMT16 segments", header, speed_rows(models))
            rows = memory_rows(server.pid, server.log, base, models["gRPC"])
            print_table("The server's memory", ["swaps", "MB"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
