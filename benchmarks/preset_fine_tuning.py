"""Fine-tunes the shipped tagger on a few rows of WMT16, which it never saw, and compares it with its start.

usage: python -m benchmarks.preset_fine_tuning [ROWS...]
"""

import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.common import data, figure, print_table, run_module
from corpora.tagging.reading import read_corpus
from serving import locations, opening
from serving.evaluation import bootstrap
from serving.evaluation.tagging import judge_tagger

TEST_SEGMENTS = 300
SCORES = {"mcc": "words, MCC", "gap_f1_bad": "gaps, F1", "hter_pearson": "HTER, Pearson"}


def rows(sizes: Sequence[int], folder: Path) -> Iterator[list[object]]:
    test = read_corpus(data("wmt16-en-de/rebuilt-test")).sample(TEST_SEGMENTS, seed=0)

    def judged(model: str | Path) -> bootstrap.Judged:
        with opening.load(model) as tagger:
            return judge_tagger(tagger, test)

    start = judged(locations.DEFAULT_TAGGER)
    yield ["the preset", *(start.scores()[name] for name in SCORES), "", "", ""]
    for size in sizes:
        for ending in ("src", "mt", "pe"):
            lines = Path(data(f"wmt16-en-de/train.{ending}")).read_bytes().splitlines(keepends=True)
            (folder / f"{size}.{ending}").write_bytes(b"".join(lines[:size]))
        run = folder / f"run-{size}"
        cost = run_module("trainers.vdagger", "--config=encoder", "--train", folder / str(size), "--out", run)
        change = bootstrap.report(["start", "tuned"], [start, judged(run)])["difference"]
        ends = ([figure(change[name][key]) for key in ("value", "low", "high")] for name in SCORES)
        cells = [f"{value} [{low}, {high}]" for value, low, high in ends]
        kept = json.loads((run / "metrics.json").read_bytes())["kept_start"]
        yield [
            f"{size} rows",
            *cells,
            "yes" if kept else "no",
            f"{cost.seconds:.0f}",
            f"{cost.gigabytes:.1f}",
        ]


def main(*sizes: str) -> None:
    header = ["", *SCORES.values(), "kept its start", "seconds", "peak GB"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            "Changes from the preset", header, rows([*map(int, sizes)] or [20, 100, 500], Path(folder))
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
