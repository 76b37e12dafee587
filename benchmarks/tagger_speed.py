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
from corpora import writing
from corpora.tagging.reading import read_corpus
from corpora.tagging.segments import split_at_spaces
from serving import opening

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
    """From WMT files to a file of results, with the model loaded: what `postedit tag` does past start-up."""
    unseen = folder / "unseen"
    for ending in ("src", "mt"):
        parts = [Path(data(f"wmt16-en-de/{name}.{ending}")).read_bytes() for name in ("dev", "rebuilt-test")]
        Path(f"{unseen}.{ending}").write_bytes(b"".join(parts) * 5)
    words = sum(len(split_at_spaces(text)) for text in read_corpus(unseen).translations)
    features, crf = pickle.loads((folder / "crfsuite/features.pickle").read_bytes()), pycrfsuite.Tagger()
    crf.open(str(folder / "crfsuite/crfsuite"))

    def crfsuite() -> None:
        records = (
            {"tags": crf.tag(features.of(s.source, s.translation))} for s in read_corpus(unseen).segments
        )
        writing.write_tags(records, folder / "out.tags")

    baseline = best_seconds(crfsuite)
    yield ["crfsuite", f"{words / baseline:,.0f}", "1.00"]
    for name in ("paper", "default"):
        for ending in (".tags", ".jsonl"):
            tagger, output = opening.load(folder / name), folder / f"out{ending}"
            seconds = best_seconds(
                lambda: writing.write_tags(tagger.tag_segments(read_corpus(unseen).segments, True), output)  # noqa: B023
            )
            yield [f"{name}, to `{ending}`", f"{words / seconds:,.0f}", f"{baseline / seconds:.2f}"]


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
