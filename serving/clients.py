"""Records in, records out: the same clients for a model in this process and for one behind a server."""

import concurrent.futures
import contextlib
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
_WINDOW = 4096
_BATCH_CHARACTERS = 40_000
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


@contextlib.contextmanager
def _senders() -> Iterator[concurrent.futures.Executor]:
    """Two requests are under way at a time, so that the model works while Python unpacks an answer."""
    pool = concurrent.futures.ThreadPoolExecutor(2)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


class TaggerClient(_Client):
    def tag(
        self, sources: Iterable[str], translations: Iterable[str], tokenized: bool = False
    ) -> list[Tagged]:
        """Returns a record for each translation, with the fields that `postedit tag` writes.

        Args:
            tokenized: whether the texts are already split into words at spaces.
        """
        sides = [_texts("sources", sources), _texts("translations", translations)]
        if len(sides[0]) != len(sides[1]):
            raise UserError(
                f"received {len(sides[0])} sources and {len(sides[1])} translations. Give one of each."
            )
        ids = map(str, itertools.count(1))
        return list(self.tag_segments(map(Segment, ids, *sides), tokenized))

    def tag_segments(self, segments: Iterable[Segment], tokenized: bool) -> Iterator[Tagged]:
        """Yields records in input order. The model works on one window while the one before is read."""
        stream, signature = iter(segments), "tokenized" if tokenized else "serving_default"
        with _senders() as pool:
            ready: Iterable[Tagged] = ()
            while window := list(itertools.islice(stream, _WINDOW)):
                sizes = np.array([max(len(s.translation), len(s.source) // 4) for s in window])
                batches = list(batches_by_size(sizes, _BATCH_CHARACTERS, _BATCH_ROWS))
                answers = pool.map(
                    self._answer, itertools.repeat(signature), ([window[i] for i in b] for b in batches)
                )
                yield from ready
                ready = _in_input_order(window, batches, answers)
            yield from ready

    def _answer(self, signature: str, segments: Sequence[Segment]) -> "_Answer":
        texts = {
            name: np.array([getattr(s, name) for s in segments], object) for name in ("source", "translation")
        }
        return _Answer(self.model.predict(signature, texts))


class _Answer:
    """A batch's outputs, each converted at once so that no Python loop runs per word.

    Records are cut from them only when asked for: holding a window of them keeps the collector busy.
    """

    def __init__(self, outputs: Arrays) -> None:
        real = np.arange(outputs["words"].shape[1]) < outputs["length"][:, None]
        self._words = list(map(bytes.decode, outputs["words"][real].tolist()))
        self._tags = _TAG_NAMES[outputs["tags"][real]].tolist()
        self._starts, self._ends = outputs["starts"][real].tolist(), outputs["ends"][real].tolist()
        self._probability = outputs["bad_probability"][real].astype(np.float64).round(6).tolist()
        self._hter = outputs["hter"].astype(np.float64).round(6).tolist()
        self._bounds = [0, *np.cumsum(outputs["length"]).tolist()]

    def record(self, row: int, name: str) -> Tagged:
        own = slice(self._bounds[row], self._bounds[row + 1])
        return {
            "id": name,
            "words": self._words[own],
            "tags": self._tags[own],
            "bad_probability": self._probability[own],
            "starts": self._starts[own],
            "ends": self._ends[own],
            "hter": self._hter[row],
        }


def _in_input_order(
    window: Sequence[Segment], batches: Sequence[np.ndarray], answers: Iterable[_Answer]
) -> Iterator[Tagged]:
    answer_of = [answer for rows, answer in zip(batches, answers, strict=True) for _ in rows]
    row_of = [row for rows in batches for row in range(len(rows))]
    for segment, place in zip(window, np.argsort(np.concatenate(batches)).tolist(), strict=True):
        yield answer_of[place].record(row_of[place], segment.id)


def _texts(name: str, texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise UserError(f"{name} is one string. Give a list of them.")
    listed = list(texts)
    for i, text in enumerate(listed):
        if fault := text_fault(text) if isinstance(text, str) else f"is {text!r}. Give a string.":
            raise UserError(f"{name}[{i}] {fault}")
    return listed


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
            for part in batches_by_size(
                np.array([len(sentences[row]) ** 2 for row in rows]), 1_000_000, _BATCH_ROWS
            )
        ]

        def ask(rows: np.ndarray) -> Arrays:
            return self.model.predict("serving_default", trails.as_tensors([sentences[row] for row in rows]))

        with _senders() as pool:
            answers = list(pool.map(ask, batches))
        predictions = {}
        for rows, answer in zip(batches, answers, strict=True):
            for i, row in enumerate(rows):
                size = len(sentences[row])
                score, wins, rank = (answer[name][i, :size] for name in ("score", "wins", "rank"))
                predictions[row] = rankings.Prediction(
                    score, wins, rank, answer["preference"][i, :size, :size]
                )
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
