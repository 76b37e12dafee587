"""The tagger's client: segments in, records out."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from configs.errors import UserError
from corpora.batching import batches_by_size
from corpora.segments import TAG_NAMES, Segment, Tagged, text_fault
from serving.client import BATCH_ROWS, Arrays, Client, senders

# Segments are sorted by length within a window, and answered in input order.
_WINDOW = 4096
_BATCH_CHARACTERS = 40_000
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
        """Yields records in input order. The model works on one window while the one before is read."""
        stream, signature = iter(segments), "tokenized" if tokenized else "serving_default"
        with senders() as pool:
            ready: Iterable[Tagged] = ()
            while window := list(itertools.islice(stream, _WINDOW)):
                sizes = np.array([max(len(s.translation), len(s.source) // 4) for s in window])
                batches = list(batches_by_size(sizes, _BATCH_CHARACTERS, BATCH_ROWS))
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
