"""Time and memory on large corpora, made of respelled copies of WMT16.

usage: python -m benchmarks.scale tag MODEL | train [SEGMENTS]
"""

import itertools
import sys
import tempfile
from pathlib import Path

from benchmarks.common import data, print_table, run_module
from benchmarks.copies import write_copies
from corpora import tables
from corpora.tagging.reading import stream_corpus

SIZES = (50_000, 500_000)


def tag(folder: Path, model: str) -> None:
    write_copies(data("wmt16-en-de/train"), folder / "large", max(SIZES), ("src", "mt"))
    corpus, costs = stream_corpus(str(folder / "large")), []
    for size in SIZES:
        rows = ((s.source, s.translation) for s in itertools.islice(corpus.segments(), size))
        tables.write_rows(itertools.chain([("source", "translation")], rows), folder / "job.csv")
        costs.append(
            run_module(
                "postedit", "tag", folder / "job.csv", "--model", model, "--output", folder / "out.jsonl"
            )
        )
    table = (
        [
            f"{size:,}",
            *(f"{own:.2f} ({own / first:.2f} ×)" for own, first in zip(cost, costs[0], strict=True)),
        ]
        for size, cost in zip(SIZES, costs, strict=True)
    )
    print_table("`postedit tag`, from CSV to JSON Lines", ["segments", "seconds", "peak GB"], table)


def train(folder: Path, size: str = "1000000") -> None:
    write_copies(data("wmt16-en-de/train"), folder / "large", int(size))
    words: list[str | Path] = [
        "--train",
        folder / "large",
        "--dev",
        data("wmt16-en-de/dev"),
        "--out",
        folder / "run",
    ]
    cost = run_module("trainers.vdagger", *words)
    row = [f"{int(size):,}", f"{cost.seconds:.0f}", f"{cost.gigabytes:.1f}"]
    print_table("Training the default tagger", ["segments", "seconds", "peak GB"], [row])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (tag if sys.argv[1] == "tag" else train)(Path(scratch), *sys.argv[2:])
