"""Each command's time and memory on one row, on many, and on ten times as many.

usage: python -m benchmarks.growth TAGGER_RUN [COMMAND]...

The text is respelled copies of WMT16, and the trails are zaidan's.
"""

import concurrent.futures
import math
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

import pandas as pd
import polib

from benchmarks.common import FINDINGS, Cost, data, print_table, reviewing, run_module
from benchmarks.copies import write_copies
from corpora.tagging.reading import read_corpus

MODULES = {"beam": "serving.beam", "siamese": "trainers.siamese"}
# The ranker's trainer needs some sentences to hold out.
FEWEST = {"siamese": 20}


class Inputs:
    """Writes the files of one run of a command."""

    def __init__(self, folder: Path, size: int) -> None:
        self.folder, self.size = folder, size

    def texts(self) -> pd.DataFrame:
        write_copies(data("wmt16-en-de/train"), self.folder / "copies", self.size, ("src", "mt", "pe"))
        segments = read_corpus(self.folder / "copies").segments
        rows = [(s.id, s.source, s.translation, s.post_edit) for s in segments]
        return pd.DataFrame(rows, columns=["id", "source", "translation", "post_edit"])

    def table(self) -> Path:
        self.texts().to_csv(self.folder / "job.csv", index=False)
        return self.folder / "job.csv"

    def lines(self) -> Path:
        self.texts().to_json(self.folder / "job.jsonl", orient="records", lines=True)
        return self.folder / "job.jsonl"

    def catalogue(self) -> Path:
        catalogue = polib.POFile(wrapwidth=0)
        catalogue.metadata = {"Language": "de", "Content-Type": "text/plain; charset=UTF-8"}
        rows = self.texts().itertuples()
        catalogue.extend(polib.POEntry(msgctxt=r.id, msgid=r.source, msgstr=r.translation) for r in rows)
        catalogue.save(self.folder / "de.po")
        return self.folder / "de.po"

    def xliff(self) -> Path:
        units = "".join(
            f'<trans-unit id="{r.id}"><source>{escape(r.source)}</source><target>{escape(r.translation)}'
            f"</target><alt-trans><target>{escape(r.post_edit)}</target></alt-trans></trans-unit>\n"
            for r in self.texts().itertuples()
        )
        head = '<xliff version="1.2"><file original="job" source-language="en" target-language="de"><body>'
        (self.folder / "job.xlf").write_text(f"{head}{units}</body></file></xliff>", encoding="utf-8")
        return self.folder / "job.xlf"

    def trails(self) -> Path:
        frame = pd.read_csv(data("trails/zaidan.csv"), dtype=str, keep_default_na=False)
        frame = frame[frame.sentence_id.isin(frame.sentence_id.unique()[: self.size])]
        frame.to_csv(self.folder / "trails.csv", index=False)
        return self.folder / "trails.csv"


def commands(run: str) -> dict[str, tuple[int, Callable[[Inputs], Sequence[str | Path]]]]:
    """Maps each command to its smaller size, in segments or sentences, and to what gives its words."""
    tagger = f"--model={run}"
    return {
        "tag": (20_000, lambda i: ["tag", i.table(), tagger, "--output", i.folder / "out.jsonl"]),
        "check": (10_000, lambda i: ["check", i.catalogue(), "--model=none"]),
        "label": (2_000, lambda i: ["label", i.table(), "--output", i.folder / "out.jsonl"]),
        "evaluate": (2_000, lambda i: ["evaluate", i.table(), tagger, "--keep_trained_rows"]),
        "apply": (5_000, lambda i: ["apply", i.table(), i.xliff()]),
        "import": (5_000, lambda i: ["import", i.xliff(), "--output", i.folder / "out.csv"]),
        "simulate": (
            500,
            lambda i: ["simulate", i.table(), f"--sentences={i.size}", "--output", i.folder / "out.csv"],
        ),
        "rank": (179, lambda i: ["rank", i.trails(), "--model=crowd", "--output", i.folder / "out.csv"]),
        "beam": (5_000, lambda i: ["--input", i.lines(), tagger, "--output", i.folder / "out"]),
        "review": (5_000, lambda i: [i.catalogue(), "--model=none"]),
        "siamese": (179, lambda i: ["--data", i.trails(), "--out", i.folder / "run"]),
    }


def prepared(run: str, name: str, inputs: Inputs) -> Sequence[str | Path]:
    return commands(run)[name][1](inputs)


def cost(run: str, name: str, size: int) -> Cost:
    # A command's peak counts that of the process which started it, so another one writes the inputs.
    with tempfile.TemporaryDirectory() as folder, concurrent.futures.ProcessPoolExecutor(1) as writer:
        words = writer.submit(prepared, run, name, Inputs(Path(folder), size)).result()
        if name == "review":
            return until_idle(Path(words[0]), *map(str, words[1:]))
        return run_module(MODULES.get(name, "postedit"), *words, statuses=(0, FINDINGS))


def until_idle(file: Path, *flags: str) -> Cost:
    start = time.perf_counter()
    with reviewing(file, *flags):
        return Cost(time.perf_counter() - start, math.nan)


def rows(run: str, chosen: Sequence[str]) -> Iterator[list[str]]:
    for name, (size, _) in commands(run).items():
        if name in chosen or not chosen:
            one, some, many = (cost(run, name, own) for own in (FEWEST.get(name, 1), size, 10 * size))
            yield [
                f"`{name}`",
                f"{size:,}",
                " / ".join(f"{own.seconds:.1f}" for own in (one, some, many)),
                f"{many.seconds / some.seconds:.1f}",
                "–" if math.isnan(some.gigabytes) else f"{some.gigabytes:.2f} / {many.gigabytes:.2f}",
            ]


if __name__ == "__main__":
    header = ["", "N", "seconds at 1 / N / 10 N", "10 N to N", "peak GB at N / 10 N"]
    print_table("Growth", header, rows(sys.argv[1], sys.argv[2:]))
