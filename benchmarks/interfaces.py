"""Tagging and ranking through each interface, on one segment and on a large input.

usage: python -m benchmarks.interfaces TAGGER_RUN [small|preset|ranker]...

TAGGER_RUN is a tagger of `--config default`, which is quick enough to show what an interface costs.
"""

import concurrent.futures
import contextlib
import json
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import httpx
import pandas as pd

from benchmarks.common import FINDINGS, best_seconds, data, print_table, reviewing, run_module, serving
from corpora.ranking import trails
from corpora.tagging.public.mlqe_pe import PAIRS, read_public
from serving import locations, opening

PRESET_SEGMENTS = 1_000
# What a caller of the REST API might choose.
SEGMENTS_A_REQUEST, SENTENCES_A_REQUEST, CALLERS = 256, 64, 2

Way = Callable[[pd.DataFrame], Callable[[], object]]
"""Prepares an input for an interface, and returns the work to time."""


def in_python(client: Any) -> Way:
    if client.kind == "ranker":
        return lambda frame: lambda: client.rank(frame)
    return lambda frame: lambda: client.tag(frame.source, frame.translation)


def by_rest(http: httpx.Client) -> Way:
    def ask(inputs: dict[str, list[Any]]) -> object:
        return (
            http.post("/v1/models/default:predict", content=json.dumps({"inputs": inputs}))
            .raise_for_status()
            .json()
        )

    def work(requests: list[dict[str, list[Any]]]) -> None:
        with concurrent.futures.ThreadPoolExecutor(CALLERS) as pool:
            for _ in pool.map(ask, requests):
                pass

    def prepared(frame: pd.DataFrame) -> Callable[[], object]:
        requests = list(rest_inputs(frame))
        return lambda: work(requests)

    return prepared


def rest_inputs(frame: pd.DataFrame) -> Iterator[dict[str, list[Any]]]:
    if "translation" in frame:
        for start in range(0, len(frame), SEGMENTS_A_REQUEST):
            yield frame[start : start + SEGMENTS_A_REQUEST].to_dict("list")
        return
    sentences = trails.from_frame(frame).sentences
    for start in range(0, len(sentences), SENTENCES_A_REQUEST):
        tensors = trails.as_tensors(sentences[start : start + SENTENCES_A_REQUEST])
        yield {name: array.tolist() for name, array in tensors.items()}


def by_process(run: Callable[[Path], object], folder: Path) -> Way:
    """`run` gets a JSON Lines file, in a new folder that it may write in."""

    def prepared(frame: pd.DataFrame) -> Callable[[], object]:
        path = Path(tempfile.mkdtemp(dir=folder), "job.jsonl")
        frame.to_json(path, orient="records", lines=True, force_ascii=False)
        return lambda: run(path)

    return prepared


def processes(model: str, client: Any) -> dict[str, Callable[[Path], object]]:
    command, chosen = {"tagger": "tag", "ranker": "rank"}[client.kind], f"--model={model}"

    def review(path: Path) -> None:
        with reviewing(path, chosen, "--cache_dir=none"):
            pass

    found: dict[str, Callable[[Path], object]] = {
        f"`postedit {command}`": lambda path: run_module(
            "postedit", command, path, chosen, "--output", path.with_name("out.jsonl")
        ),
        "Beam": lambda path: run_module(
            "serving.beam", "--input", path, chosen, "--output", path.with_name("out")
        ),
    }
    if "error_probability" in client.model.outputs:
        found["`postedit check`"] = lambda path: run_module(
            "postedit", "check", path, chosen, "--cache_dir=none", statuses=(0, FINDINGS)
        )
        found["the web app"] = review
    return found


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def rows(model: str, one: pd.DataFrame, large: pd.DataFrame) -> Iterator[list[str]]:
    port, rates = free_port(), []
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(serving(locations.saved_model(model).parent, f"--rest_api_port={port}"))
        http = stack.enter_context(
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False)
        )
        client = stack.enter_context(opening.load(model))
        loaded = {
            "Python": in_python(client),
            "gRPC": in_python(stack.enter_context(opening.load(f"grpc://{server.address}/default"))),
            "REST": by_rest(http),
        }
        started = {name: by_process(run, folder) for name, run in processes(model, client).items()}
        for name, way in (loaded | started).items():
            first = best_seconds(way(one), repeats=10 if name in loaded else 1)
            rates.append(len(large) / (best_seconds(way(large), repeats=1) - first))
            waited = f"{1000 * first:.0f} ms" if name in loaded else f"{first:.1f} s"
            yield [name, waited, f"{rates[-1]:,.0f}", f"{rates[-1] / rates[0]:.0%}"]


def main(run: str, *chosen: str) -> None:
    segments = [s for pair in PAIRS for s in read_public(f"mlqe-pe/{pair}/train").segments]
    texts = pd.DataFrame([(s.source, s.translation) for s in segments], columns=["source", "translation"])
    texts = texts.sample(frac=1, random_state=0)
    versions = pd.read_csv(data("trails/zaidan.csv"), dtype=str, keep_default_na=False)
    versions = versions.drop(columns=["rank", "score"], errors="ignore")
    jobs = {
        "small": (run, texts[:1], texts),
        "preset": (locations.SMALL_TAGGER, texts[:1], texts[:PRESET_SEGMENTS]),
        "ranker": (
            locations.SMALL_RANKER,
            versions[versions.sentence_id == versions.sentence_id[0]],
            versions,
        ),
    }
    for model, one, large in (jobs[name] for name in chosen or jobs):
        header = ["", "one segment", "rows a second", "of Python's"]
        print_table(f"{Path(model).name}, {len(large):,} rows", header, rows(model, one, large))


if __name__ == "__main__":
    main(*sys.argv[1:])
