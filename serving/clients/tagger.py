"""The tagger's client: segments in, records out."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from configs.errors import UserError
from corpora.batching import batches_by_size
from corpora.tagging.segments import Reviewed, Segment, Tagged
from corpora.text import text_fault
from serving.clients.base import Client, senders
from serving.clients.tagger_answer import Answer
from serving.runners.runner import Predict

# Segments are sorted by length within a window, and answered in input order.
_WINDOW = 4096
_BATCH_CHARACTERS = 40_000
# A pretrained encoder takes far longer, so it gets this much less at a time.
_SLOWER = 4

Texts = tuple[str, str]


class TaggerClient(Client):
    """Marks the words of translations that need editing.

    Example:

    ```python
    with postedit.load("multilingual") as tagger:
        [record] = tagger.tag(["Log out"], ["Anmelden"])
    record["error_probability"], record["spans"], record["tags"]
    ```
    """

    kind = "tagger"

    @property
    def finds_errors(self) -> bool:
        """Whether its records have `error_probability` and `spans`."""
        return "error_probability" in self.model.outputs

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
        stream = iter(segments)
        ask = functools.partial(_answer, self.model.job(), "tokenized" if tokenized else "serving_default")
        slower = _SLOWER if "source_tags" in self.model.outputs else 1
        with senders() as pool:
            ready: Iterable[Reviewed] = ()
            while window := list(itertools.islice(stream, _WINDOW // slower)):
                distinct = list(dict.fromkeys((s.source, s.translation) for s in window))
                sizes = np.array(
                    [max(len(translation), len(source) // 4) for source, translation in distinct]
                )
                batches = [
                    [distinct[i] for i in rows]
                    for rows in batches_by_size(sizes, _BATCH_CHARACTERS // slower, self.model.most_rows)
                ]
                answers = pool.map(ask, batches)
                yield from ready
                ready = _in_input_order(window, batches, answers)
            yield from ready


def _answer(predict: Predict, signature: str, batch: Sequence[Texts]) -> Answer:
    source, translation = (np.array(side, object) for side in zip(*batch, strict=True))
    return Answer(predict(signature, {"source": source, "translation": translation}))


def _in_input_order(
    window: Sequence[Segment], batches: Sequence[Sequence[Texts]], answers: Iterable[Answer]
) -> Iterator[Reviewed]:
    places = {
        texts: (answer, row)
        for batch, answer in zip(batches, answers, strict=True)
        for row, texts in enumerate(batch)
    }
    for segment in window:
        answer, row = places[segment.source, segment.translation]
        yield segment, answer.record(row, segment)


def _texts(name: str, texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise UserError(f"{name} is one string. Give a list of them.")
    listed = list(texts)
    for i, text in enumerate(listed):
        if fault := text_fault(text) if isinstance(text, str) else f"is {text!r}. Give a string.":
            raise UserError(f"{name}[{i}] {fault}")
    return listed
