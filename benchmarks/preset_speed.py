"""The shipped taggers beside an encoder of CometKiwi's size in PyTorch, and what their 8 bits change.

usage: python -m benchmarks.preset_speed

The peer is XLM-RoBERTa large. It tokenizes and encodes, with no heads, in batches that are sorted by length.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import best_seconds, print_table, run_module
from corpora import tables
from corpora.segments import Segment, Tagged
from corpora.splits import sample
from corpora.tagging.public.mlqe_pe import PAIRS, read_public
from serving import locations
from trainers.material import interface

SEGMENTS_A_PAIR, STRINGS = 30, 500
PEER, PEERS_BATCH = "FacebookAI/xlm-roberta-large", 32
PRESETS = (locations.DEFAULT_TAGGER, locations.SMALL_TAGGER)

Work = Callable[[list[Segment]], list]


def texts() -> dict[str, list[Segment]]:
    """No pair comes twice."""
    sentences = [s for pair in PAIRS for s in read_public(f"mlqe-pe/{pair}/dev").segments[:SEGMENTS_A_PAIR]]
    pairs = sorted({pair for own in interface.dev_strings().values() for pair in own.items()})
    return {"sentences": sentences, "strings": [Segment("", *pair) for pair in sample(pairs, STRINGS, 0)]}


def ours(preset: str, in_int8: bool) -> Work:
    from serving.clients.tagger import TaggerClient
    from serving.runners.local import LocalModel

    tagger = TaggerClient(LocalModel(locations.saved_model(preset), in_int8))
    return lambda batch: list(tagger.tag_segments(batch, tokenized=False))


def peer() -> Work:
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(PEER)
    model = transformers.AutoModel.from_pretrained(PEER, add_pooling_layer=False).eval()
    torch.set_num_threads(os.cpu_count() or 1)

    def encode(batch: list[Segment]) -> list:
        ids = tokenizer([s.translation for s in batch], [s.source for s in batch])["input_ids"]
        ids.sort(key=len)
        parts = ({"input_ids": ids[start : start + PEERS_BATCH]} for start in range(0, len(ids), PEERS_BATCH))
        with torch.inference_mode():
            return [model(**tokenizer.pad(part, return_tensors="pt"))[0][:, 0] for part in parts]

    return encode


def timed(work: Work) -> tuple[list[float], list]:
    """Returns the segments a second on each kind of text, and all the answers."""
    rates, answers = [], []
    for segments in texts().values():
        work(segments[:4])
        rates.append(len(segments) / best_seconds(lambda: answers.extend(work(segments)), repeats=1))  # noqa: B023
    return rates, answers


def differences(first: list[Tagged], second: list[Tagged]) -> Iterator[str]:
    def column(records: list, name: str) -> np.ndarray:
        return np.hstack([record[name] for record in records])

    for name in ("error_probability", "hter", "bad_probability"):
        gaps = np.abs(column(first, name) - column(second, name))
        yield f"{gaps.mean():.3f} / {gaps.max():.3f}"
    yield f"{np.mean(column(first, 'tags') != column(second, 'tags')):.1%}"


def speed_tables() -> None:
    # PyTorch has a process to itself.
    printed = subprocess.check_output(
        [sys.executable, "-m", __spec__.name, "peer"], stderr=subprocess.DEVNULL
    )
    theirs = list(map(float, printed.split()[-2:]))
    speeds, changes = [["the peer", *(f"{rate:.1f}" for rate in theirs)]], []
    for preset in PRESETS:
        answers = []
        for in_int8, name in ((True, f"`{preset}`"), (False, f"`{preset}`, the SavedModel alone")):
            rates, records = timed(ours(preset, in_int8))
            speeds.append([name, *(f"{a:.0f} ({a / b:.1f} ×)" for a, b in zip(rates, theirs, strict=True))])
            answers.append(records)
        changes.append([f"`{preset}`", *differences(*answers)])
    print_table("Segments a second", ["", "sentences", "interface strings"], speeds)
    header = ["", "`error_probability`", "`hter`", "`bad_probability`", "tags that differ"]
    print_table("8 bits against the SavedModel, mean / largest", header, changes)


def start_rows(folder: Path) -> Iterator[list[str]]:
    plain = best_seconds(lambda: subprocess.run([sys.executable, "-c", "import tensorflow"], check=True), 2)
    yield ["`import tensorflow`", f"{plain:.1f}", "1.0", "–"]
    tables.write_rows(iter([("source", "translation"), ("Log out", "Abmelden")]), folder / "job.csv")
    for preset in PRESETS:
        cost = min(run_module("postedit", "tag", folder / "job.csv", "--model", preset) for _ in range(2))
        yield [f"`{preset}`", f"{cost.seconds:.1f}", f"{cost.seconds / plain:.1f}", f"{cost.gigabytes:.1f}"]


def main() -> None:
    for preset in PRESETS:
        locations.folder(preset)
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            "`postedit tag` on one string", ["", "seconds", "ratio", "peak GB"], start_rows(Path(folder))
        )
    speed_tables()


if __name__ == "__main__":
    if sys.argv[1:] == ["peer"]:
        print(*timed(peer())[0])
    else:
        main()
