"""The default tagger's training on a large corpus, made of respelled copies of WMT16.

usage: python -m benchmarks.scale [SEGMENTS]
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.common import data, print_table, run_module
from benchmarks.copies import write_copies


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
        train(Path(scratch), *sys.argv[1:])
