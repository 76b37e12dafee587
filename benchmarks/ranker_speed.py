"""How long the ranker takes to train on a corpus of the paper's size, and to rank a large one.

usage: python -m benchmarks.ranker_speed
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks import rankers
from benchmarks.common import best_seconds, data, print_table, run_module
from configs.ranker import NAMED
from corpora.ranking import judgements
from corpora.ranking.trails import read_trails

COPIES = 10


def rows(folder: Path) -> Iterator[list[object]]:
    run_module("postedit", "simulate", "mlqe-pe/ro-en/train", "--output", folder / "crowd.csv")
    for name in NAMED:
        cost = run_module(
            "trainers.siamese", "--data", folder / "crowd.csv", "--config", name, "--out", folder / name
        )
        yield [f"train `{name}` on the simulated crowd, start-up included", f"{cost.seconds:.1f}", "–"]
    zaidan = pd.read_csv(data("trails/zaidan.csv"), dtype=str, keep_default_na=False)
    ids = ["sentence_id", "translation_id", "parent_id"]
    copies = [
        zaidan.assign(
            **{name: zaidan[name].where(zaidan[name] == "", zaidan[name] + f"-{n}") for name in ids}
        )
        for n in range(COPIES)
    ]
    seconds = []
    for frame in (zaidan.head(1), copies[0], pd.concat(copies)):
        frame.to_csv(folder / "in.csv", index=False)
        arguments = "postedit", "rank", folder / "in.csv", "--model", "crowd", "--output", folder / "out.csv"
        seconds.append(min(run_module(*arguments).seconds for _ in range(3)))
    one, many = seconds[1] - seconds[0], seconds[2] - seconds[0]

    def baseline() -> None:
        sentences = [
            sentence for sentence in read_trails(data("trails/zaidan.csv")).sentences if len(sentence) > 1
        ]
        rankers.logistic(sentences)(list(map(judgements.known_wins, sentences)))

    peer = best_seconds(baseline, repeats=1)
    yield ["fit the logistic baseline to zaidan and rank it", f"{peer:.1f}", "–"]
    yield [
        "`postedit rank --model crowd` on zaidan, past start-up",
        f"{one:.1f}",
        f"{one / peer:.2f} × the baseline",
    ]
    yield [f"the same on {COPIES} copies", f"{many:.1f}", f"{many / one:.1f} × one copy"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table("The ranker's speed", ["", "seconds", "ratio"], rows(Path(scratch)))
