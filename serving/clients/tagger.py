"""The tagger's client: segments in, records out."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from configs.errors import UserError
from corpora.batching import batches_by_size
from corpora.checks import failed_checks
from corpora.tagging.segments import TAG_NAMES, Reviewed, Segment, Tagged
from corpora.text import text_fault
from serving.clients.base import BATCH_ROWS, Client, senders
from serving.runners.runner import Arrays

# Segments are sorted by length within a window, and answered in input order.
_WINDOW = 4096
_BATCH_CHARACTERS = 40_000
# A pretrained encoder takes far longer, so it gets this much less at a time.
_SLOWER = 4
_TAG_NAMES = np.array(TAG_NAMES, dtype=object)


class TaggerClient(Client):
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
        return (record for _, record in self.review(segments, tokenized))

    def review(self, segments: Iterable[Segment], tokenized: bool) -> Iterator[Reviewed]:
        """Yields answers in input order. The model works on one window while the one before is read."""
        stream, signature = iter(segments), "tokenized" if tokenized else "serving_default"
        slower = _SLOWER if self.model.tags_source else 1
        with senders() as pool:
            ready: Iterable[Reviewed] = ()
            while window := list(itertools.islice(stream, _WINDOW // slower)):
                sizes = np.array([max(len(s.translation), len(s.source) // 4) for s in window])
                batches = list(batches_by_size(sizes, _BATCH_CHARACTERS // slower, BATCH_ROWS))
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
        counts = {"": outputs["length"]}
        if "source_length" in outputs:
            counts |= {"gap_": outputs["length"] + 1, "source_": outputs["source_length"]}
        self._hter = _numbers(outputs["hter"])
        self._sides = []
        for side, count in counts.items():
            real = np.arange(outputs[f"{side}tags"].shape[1]) < count[:, None]
            names = (name for name in _FIELDS if side + name in outputs)
            fields = {side + name: _FIELDS[name](outputs[side + name][real]) for name in names}
            self._sides.append((fields, [0, *np.cumsum(count).tolist()]))

    def record(self, row: int, segment: Segment) -> Tagged:
        record: Any = {"id": segment.id}
        for fields, bounds in self._sides:
            own = slice(bounds[row], bounds[row + 1])
            for key, values in fields.items():
                record[key] = values[own]
            if "hter" not in record:
                record["hter"], record["checks"] = self._hter[row], failed_checks(segment)
        return record


def _numbers(values: np.ndarray) -> list[float]:
    return values.astype(np.float64).round(6).tolist()


_FIELDS: dict[str, Callable[[np.ndarray], list[Any]]] = {
    "words": lambda words: list(map(bytes.decode, words.tolist())),
    "tags": lambda tags: _TAG_NAMES[tags].tolist(),
    "bad_probability": _numbers,
    "starts": np.ndarray.tolist,
    "ends": np.ndarray.tolist,
}


def _in_input_order(
    window: Sequence[Segment], batches: Sequence[np.ndarray], answers: Iterable[_Answer]
) -> Iterator[Reviewed]:
    answer_of = [answer for rows, answer in zip(batches, answers, strict=True) for _ in rows]
    row_of = [row for rows in batches for row in range(len(rows))]
    for segment, place in zip(window, np.argsort(np.concatenate(batches)).tolist(), strict=True):
        yield segment, answer_of[place].record(row_of[place], segment)


def _texts(name: str, texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise UserError(f"{name} is one string. Give a list of them.")
    listed = list(texts)
    for i, text in enumerate(listed):
        if fault := text_fault(text) if isinstance(text, str) else f"is {text!r}. Give a string.":
            raise UserError(f"{name}[{i}] {fault}")
    return listed
