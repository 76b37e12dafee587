"""The web app: a page of the queue at two sizes, and what the expert's time buys on a simulated crowd.

usage: python -m benchmarks.review [PLOT.png]
"""

import contextlib
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import httpx
import numpy as np
from matplotlib.figure import Figure

from benchmarks.common import best_seconds, print_table, reviewing
from corpora.ranking import rankings, trails
from corpora.ranking.simulation import Crowd, simulate
from corpora.tagging.reading import read_corpus
from serving import opening

SIZES, REPEATS = (1_000, 100_000), 30
PAGES = {"the first page": {}, "one language": {"language": "de"}, "one rule": {"rule": "number"}}


@contextlib.contextmanager
def app(size: int) -> Iterator[httpx.Client]:
    """One string in ten has a wrong number."""
    with tempfile.TemporaryDirectory() as folder:
        entries = (f'msgid "Page {i}"\nmsgstr "Seite {i + (i % 10 == 0)}"\n' for i in range(10, size + 10))
        Path(folder, "de.po").write_text('msgid ""\nmsgstr "Language: de\\n"\n' + "".join(entries))
        with reviewing(Path(folder, "de.po"), "--model=none") as client:
            yield client


def page_seconds(client: httpx.Client, filters: dict[str, str]) -> float:
    return best_seconds(lambda: client.post("api/queue", json=filters).raise_for_status(), REPEATS)


def queue_rows() -> Iterator[list[str]]:
    with app(SIZES[0]) as small, app(SIZES[1]) as large:
        for name, filters in PAGES.items():
            first, second = (page_seconds(client, filters) for client in (small, large))
            yield [name, f"{1000 * first:.1f}", f"{1000 * second:.1f}", f"{second / first:.2f}"]


def accuracy_curves() -> dict[str, np.ndarray]:
    """Returns the share of right winners after each further sentence that the simulated expert ranks.

    A winner is right if the expert would put its text first. `crowd` never saw this dev set.
    """
    frame = simulate(read_corpus("mlqe-pe/ro-en/dev"), Crowd(sentences=1000, ranked_share=1.0))
    unjudged = trails.from_frame(frame.drop(columns="rank"))
    best = rankings.best_versions(unjudged, opening.load("crowd").predict(unjudged.sentences))
    firsts = frame[frame["rank"] == frame.groupby("sentence_id")["rank"].transform("min")]
    wanted = set(zip(firsts.sentence_id, firsts.text, strict=True))
    is_wrong = np.array([own not in wanted for own in zip(best.sentence_id, best.text, strict=True)])
    mended = {
        "least sure first": np.append(0, is_wrong.cumsum()),
        "random order, on average": np.linspace(0, is_wrong.sum(), len(is_wrong) + 1),
    }
    return {name: 1 - (is_wrong.sum() - own) / len(is_wrong) for name, own in mended.items()}


def main(plot: str = "") -> None:
    print_table("A page of the queue", ["", *(f"ms at {size:,}" for size in SIZES), "ratio"], queue_rows())
    curves, counts = accuracy_curves(), [0, 100, 250, 500]
    rows = ([name, *curve[counts].tolist()] for name, curve in curves.items())
    print_table("Right winners, by sentences ranked", ["", *map(str, counts)], rows)
    if plot:
        figure = Figure(figsize=(6, 3.4), layout="constrained")
        axes = figure.subplots()
        for (name, curve), style in zip(curves.items(), ("-", "--"), strict=True):
            axes.plot(100 * curve, style, label=name)
        axes.set(xlabel="sentences that the simulated expert ranked", ylabel="right winners, %")
        axes.legend(loc="lower right")
        figure.savefig(plot, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
