"""Training and tagging on WMT16, beside CRFsuite and Vowpal Wabbit with features computed in Python.

usage: python -m benchmarks.tagger_speed
"""

import json
import pickle
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pycrfsuite

from benchmarks.common import Cost, best_seconds, data, print_table, run_module
from benchmarks.copies import write_copies
from corpora.segments import split_at_spaces
from corpora.tagging import writing
from corpora.tagging.public.mlqe_pe import PAIRS, read_public
from corpora.tagging.reading import read_corpus

COPIES = 10


def train_tagger(config: str, train: str | Path, out: Path) -> Cost:
    return run_module(
        "trainers.vdagger",
        "--config",
        config,
        "--train",
        train,
        "--dev",
        data("wmt16-en-de/dev"),
        "--out",
        out,
    )


def training_rows(folder: Path) -> Iterator[list[object]]:
    train = data("wmt16-en-de/train")
    costs: dict[str, Cost] = {}
    for name in ("crfsuite", "vw", "paper", "default"):
        (folder / name).mkdir()
        if name in ("crfsuite", "vw"):
            costs[name] = run_module("benchmarks.peers", name, train, data("wmt16-en-de/dev"), folder / name)
        else:
            costs[name] = train_tagger(name, train, folder / name)
        score = json.loads((folder / name / "metrics.json").read_text())["dev"]["f1_mult"]
        yield [name, *_beside(costs[name], costs["crfsuite"], "crfsuite"), score]
    write_copies(train, folder / "large", COPIES * len(read_corpus(train).segments))
    for name in ("paper", "default"):
        cost = train_tagger(name, folder / "large", folder / f"large-{name}")
        yield [f"{name}, {COPIES} times the corpus", *_beside(cost, costs[name], name), "–"]


def _beside(cost: Cost, other: Cost, name: str) -> list[str]:
    return [f"{cost.seconds:.0f}", f"{cost.seconds / other.seconds:.2f} × {name}", f"{cost.gigabytes:.1f}"]


def tagging_rows(folder: Path) -> Iterator[list[object]]:
    """From WMT files to a file of results, less the time that `postedit tag` takes for one segment."""
    unseen = [segment for pair in PAIRS for segment in read_public(f"mlqe-pe/{pair}/train").segments]
    for name, chosen in (("one", unseen[:1]), ("many", unseen)):
        for ending, side in (("src", "source"), ("mt", "translation")):
            (folder / f"{name}.{ending}").write_text(
                "".join(f"{getattr(s, side)}\n" for s in chosen), "utf-8"
            )
    words = sum(len(split_at_spaces(text)) for text in read_corpus(folder / "many").translations)
    features, crf = pickle.loads((folder / "crfsuite/features.pickle").read_bytes()), pycrfsuite.Tagger()
    crf.open(str(folder / "crfsuite/crfsuite"))

    def crfsuite() -> None:
        segments = read_corpus(folder / "many").segments
        records = ({"tags": crf.tag(features.of(s.source, s.translation))} for s in segments)
        writing.write_tags(records, folder / "out.tags")

    def tagging(name: str, corpus: str) -> float:
        arguments = folder / corpus, "--model", folder / name, "--output", folder / "out.jsonl"
        return min(run_module("postedit", "tag", *arguments).seconds for _ in range(2))

    baseline = best_seconds(crfsuite, repeats=1)
    yield ["crfsuite", f"{words / baseline:,.0f}", "1.0"]
    for name in ("paper", "default"):
        seconds = tagging(name, "many") - tagging(name, "one")
        yield [name, f"{words / seconds:,.0f}", f"{baseline / seconds:.1f}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            "From files to a saved model",
            ["", "seconds", "ratio", "peak GB", "dev F1-MULT"],
            training_rows(Path(scratch)),
        )
        print_table("From text to tags", ["", "words a second", "× crfsuite"], tagging_rows(Path(scratch)))


if __name__ == "__main__":
    main()
