"""The preset against PyTorch's transformers on the same layers of the same encoder, and its start-up.

usage: python -m benchmarks.preset_speed

The peer tokenizes and encodes, with no heads. It gets batches sorted by length, of the size that suits it.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.common import best_seconds, print_table, run_module
from configs import loading
from corpora import tables
from corpora.tagging.public.mlqe_pe import PAIRS, read_public
from corpora.tagging.segments import Segment
from serving import locations

SEGMENTS_A_PAIR = 100


def segments() -> list[Segment]:
    return [s for pair in PAIRS for s in read_public(f"mlqe-pe/{pair}/dev").segments[:SEGMENTS_A_PAIR]]


def ours(_: int) -> Callable[[list[Segment]], object]:
    from serving import opening

    tagger = opening.load(locations.DEFAULT_TAGGER)
    return lambda batch: list(tagger.tag_segments(batch, tokenized=False))


def peer(batch_size: int) -> Callable[[list[Segment]], object]:
    import torch
    import transformers

    config = loading.read_settings(locations.stored(locations.DEFAULT_TAGGER) / "config.yaml")
    tokenizer = transformers.AutoTokenizer.from_pretrained(config["backbone"])
    model = transformers.AutoModel.from_pretrained(
        config["backbone"], num_hidden_layers=int(config["layers"]), add_pooling_layer=False
    ).eval()
    torch.set_num_threads(os.cpu_count() or 1)

    def encode(batch: list[Segment]) -> None:
        ids = sorted(
            tokenizer([s.translation for s in batch], [s.source for s in batch])["input_ids"], key=len
        )
        with torch.inference_mode():
            for start in range(0, len(ids), batch_size):
                model(**tokenizer.pad({"input_ids": ids[start : start + batch_size]}, return_tensors="pt"))

    return encode


def rate(system: str, batch_size: int = 0) -> float:
    """Each system has a process to itself."""
    command = [sys.executable, "-m", "benchmarks.preset_speed", system, str(batch_size)]
    return float(subprocess.check_output(command, stderr=subprocess.DEVNULL).split()[-1])


def main() -> None:
    locations.folder(locations.DEFAULT_TAGGER)
    rates = {f"transformers, batches of {size}": rate("peer", size) for size in (16, 32)}
    best = max(rates.values())
    rows = (
        [name, f"{value:.1f}", f"{value / best:.2f}"]
        for name, value in (rates | {"postedit": rate("ours")}).items()
    )
    print_table("Speed", ["", "segments a second", "× the peer's best"], rows)
    with tempfile.TemporaryDirectory() as folder:
        jobs = {
            "one segment": segments()[:1],
            "one of 20,000 characters": [Segment("", "翻译" * 10_000, "翻译" * 10_000)],
        }
        costs = {}
        for name, job in jobs.items():
            path = Path(folder, "job.csv")
            tables.write_rows(
                iter([("source", "translation"), *((s.source, s.translation) for s in job)]), path
            )
            costs[name] = run_module("postedit", "tag", path)
    rows = ([name, f"{cost.seconds:.0f}", f"{cost.gigabytes:.1f}"] for name, cost in costs.items())
    print_table("`postedit tag`, from its start", ["", "seconds", "peak GB"], rows)


if __name__ == "__main__":
    if sys.argv[1:]:
        work, timed = {"ours": ours, "peer": peer}[sys.argv[1]](int(sys.argv[2])), segments()
        work(timed[:20])
        print(len(timed) / best_seconds(lambda: work(timed), repeats=1))
    else:
        main()
