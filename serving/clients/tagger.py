"""The tagger's client: segments in, records out."""

import collections
import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future

import numpy as np

from configs.errors import UserError
from corpora.batching import batches_by_size
from corpora.segments import Reviewed, Segment, Tagged
from corpora.text import text_fault
from serving.clients.base import Client, senders
from serving.clients.tagger_answer import Answer
from serving.runners.runner import Predict

# Segments are sorted by length within a window, and answered in input order.
_WINDOW = 4096
_BATCH_CHARACTERS = 40_000
# A pretrained encoder takes far longer, so it gets this much less at a time.
_SLOWER = 4
# A pair that comes again within so many batches is not sent again.
_REMEMBERED_BATCHES = 64

Texts = tuple[str, str]
Place = tuple[Future[Answer], int]
"""The answer to a batch, and a row of it."""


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
        places: dict[Texts, Place] = {}
        sent: collections.deque[list[Texts]] = collections.deque()
        with senders() as pool:
            ready: Iterable[Reviewed] = ()
            while window := list(itertools.islice(stream, _WINDOW // slower)):
                pairs = [(segment.source, segment.translation) for segment in window]
                new = [texts for texts in dict.fromkeys(pairs) if texts not in places]
                for batch in _batches(new, _BATCH_CHARACTERS // slower, self.model.most_rows):
                    answer = pool.submit(ask, batch)
                    places.update((texts, (answer, row)) for row, texts in enumerate(batch))
                    sent.append(batch)
                yield from ready
                ready = _in_input_order(window, [places[texts] for texts in pairs])
                while len(sent) > _REMEMBERED_BATCHES:
                    for texts in sent.popleft():
                        del places[texts]
            yield from ready


def _batches(pairs: Sequence[Texts], characters: int, most_rows: int) -> Iterator[list[Texts]]:
    sizes = np.array([max(len(translation), len(source) // 4) for source, translation in pairs])
    return ([pairs[row] for row in rows] for rows in batches_by_size(sizes, characters, most_rows))


def _answer(predict: Predict, signature: str, batch: Sequence[Texts]) -> Answer:
    source, translation = (np.array(side, object) for side in zip(*batch, strict=True))
    return Answer(predict(signature, {"source": source, "translation": translation}))


def _in_input_order(window: Sequence[Segment], places: Sequence[Place]) -> Iterator[Reviewed]:
    # The whole window is answered, or fails, before any of it is given out.
    answers = {future: future.result() for future in dict.fromkeys(future for future, _ in places)}
    for segment, (future, row) in zip(window, places, strict=True):
        yield segment, answers[future].record(row, segment)


def _texts(name: str, texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise UserError(f"{name} is one string. Give a list of them.")
    listed = list(texts)
    for i, text in enumerate(listed):
        if fault := text_fault(text) if isinstance(text, str) else f"is {text!r}. Give a string.":
            raise UserError(f"{name}[{i}] {fault}")
    return listed
