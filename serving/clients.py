"""Records in, records out: the same clients for a model in this process and for one behind a server."""

import concurrent.futures
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd

from configs.errors import UserError
from corpora import rankings, trails
from corpora.batching import batches_by_size
from corpora.segments import TAG_NAMES, Segment, Tagged, text_fault
from serving import locations

# Segments are sorted by length within a window, and answered in input order.
_WINDOW = 8192
_BATCH_CHARACTERS = 60_000
_BATCH_ROWS = 512
_TAG_NAMES = np.array(TAG_NAMES, dtype=object)

Arrays = dict[str, np.ndarray]


class Model(Protocol):
    name: str

    @property
    def kind(self) -> str: ...

    def predict(self, signature: str, inputs: Mapping[str, np.ndarray]) -> Arrays: ...


class _Client:
    def __init__(self, model: Model) -> None:
        self.model = model

    def close(self) -> None:
        """Frees the model's session or connection."""
        getattr(self.model, "close", lambda: None)()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _answers(self, signature: str, requests: Iterable[Arrays]) -> Iterator[Arrays]:
        """Keeps two requests under way, so that the model works while Python unpacks an answer."""
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            futures = (pool.submit(self.model.predict, signature, request) for request in requests)
            pending = list(itertools.islice(futures, 2))
            while pending:
                answer = pending.pop(0).result()
                pending += itertools.islice(futures, 1)
                yield answer


class TaggerClient(_Client):
    def tag(self, sources: Iterable[str], translations: Iterable[str], tokenized: bool = False) -> list[Tagged]:
        """Returns a record for each translation, with the fields that `postedit tag` writes.

        Args:
            tokenized: whether the texts are already split into words at spaces.
        """
        sides = [_texts("sources", sources), _texts("translations", translations)]
        if len(sides[0]) != len(sides[1]):
            raise UserError(f"received {len(sides[0])} sources and {len(sides[1])} translations. Give one of each.")
        ids = map(str, itertools.count(1))
        return list(self.tag_segments(map(Segment, ids, *sides), tokenized))

    def tag_segments(self, segments: Iterable[Segment], tokenized: bool) -> Iterator[Tagged]:
        stream = iter(segments)
        while window := list(itertools.islice(stream, _WINDOW)):
            source = np.array([segment.source for segment in window], dtype=object)
            translation = np.array([segment.translation for segment in window], dtype=object)
            sizes = np.array([max(len(s.translation), len(s.source) // 4) for s in window])
            batches = list(batches_by_size(sizes, _BATCH_CHARACTERS, _BATCH_ROWS))
            requests = ({"source": source[rows], "translation": translation[rows]} for rows in batches)
            records: dict[int, Tagged] = {}
            answers = self._answers("tokenized" if tokenized else "serving_default", requests)
            for rows, answer in zip(batches, answers, strict=True):
                records.update(zip(rows.tolist(), _records([window[row].id for row in rows], answer), strict=True))
            yield from (records[row] for row in range(len(window)))


def _texts(name: str, texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise UserError(f"{name} is one string. Give a list of them.")
    listed = list(texts)
    for i, text in enumerate(listed):
        if fault := text_fault(text) if isinstance(text, str) else f"is {text!r}. Give a string.":
            raise UserError(f"{name}[{i}] {fault}")
    return listed


def _records(ids: Sequence[str], answer: Arrays) -> Iterator[Tagged]:
    """Each column is converted for the whole batch at once, so that no Python loop runs per word."""
    real = np.arange(answer["words"].shape[1]) < answer["length"][:, None]
    words = list(map(bytes.decode, answer["words"][real].tolist()))
    tags = _TAG_NAMES[answer["tags"][real]].tolist()
    starts, ends = answer["starts"][real].tolist(), answer["ends"][real].tolist()
    probability, hter = (v.astype(np.float64).round(6).tolist() for v in (answer["bad_probability"][real], answer["hter"]))
    bounds = itertools.pairwise([0, *np.cumsum(answer["length"]).tolist()])
    for name, rate, (a, b) in zip(ids, hter, bounds, strict=True):
        yield {
            "id": name,
            "words": words[a:b],
            "tags": tags[a:b],
            "bad_probability": probability[a:b],
            "starts": starts[a:b],
            "ends": ends[a:b],
            "hter": rate,
        }


class RankerClient(_Client):
    def rank(self, dataframe: pd.DataFrame) -> pd.DataFrame:
        """Returns a copy of a TRAILS data frame with the columns that `postedit rank` adds."""
        read = trails.from_frame(dataframe)
        return rankings.with_columns(dataframe, rankings.ranked_columns(read, self.predict(read.sentences)))

    def predict(self, sentences: Sequence[trails.Sentence]) -> list[rankings.Prediction]:
        """Returns the model's own answer for each sentence. It is never sent the judgements."""
        sizes = np.array([max(len(s) ** 2, len(s.source) + sum(map(len, s.text))) for s in sentences])
        batches = [
            rows[part]
            for rows in batches_by_size(sizes, 4 * _BATCH_CHARACTERS, _BATCH_ROWS)
            for part in batches_by_size(np.array([len(sentences[row]) ** 2 for row in rows]), 1_000_000, _BATCH_ROWS)
        ]
        requests = (trails.as_tensors([sentences[row] for row in rows]) for rows in batches)
        predictions = {}
        for rows, answer in zip(batches, self._answers("serving_default", requests), strict=True):
            for i, row in enumerate(rows):
                size = len(sentences[row])
                own = (answer[name][i, :size] for name in ("score", "wins", "rank"))
                predictions[row] = rankings.Prediction(*own, answer["preference"][i, :size, :size])
        return [predictions[row] for row in range(len(sentences))]


def load(model: str | Path, kind: str | None = None) -> Any:
    """Returns a `TaggerClient` or a `RankerClient` for any MODEL. With `kind`, it refuses the other."""
    opened: Model
    if str(model).startswith(("grpc://", "grpcs://")):
        from serving.remote import RemoteModel

        opened = RemoteModel(str(model))
    else:
        path = locations.saved_model(model)
        # TensorFlow is imported only once the model is known to be there.
        from serving.local import LocalModel

        opened = LocalModel(path)
    if kind and opened.kind != kind:
        raise UserError(f"{model}: is a {opened.kind}, and this needs a {kind}.")
    return TaggerClient(opened) if opened.kind == "tagger" else RankerClient(opened)
