"""Joins rated sentences into paragraphs, whose MQM points are the sum of theirs."""

import collections
import math
import random
from collections.abc import Sequence

from corpora.segments import Corpus, Error, Segment
from corpora.tagging.mqm import MOST_POINTS
from trainers.material.generated import texts

_SENTENCES = (2, 6)
# Both sides together. Nearly all such paragraphs fit one window of the encoder.
_MOST_CHARACTERS = 1_500
_RIVALS = 2


class Paragraphs:
    def __init__(self, corpora: Sequence[Corpus]) -> None:
        # For each corpus and document, the rated translations of each source, in the order of the file.
        self._documents = [_documents(corpus) for corpus in corpora]
        self._weights = [len(corpus.segments) for corpus in corpora]

    def rivals(self, rng: random.Random) -> list[Segment]:
        """Returns translations of a few sentences that follow each other in one document."""
        [documents] = rng.choices(self._documents, self._weights)
        [document] = rng.choices(documents, list(map(len, documents)))
        count = rng.randint(*_SENTENCES)
        start = rng.randrange(max(len(document) - count, 0) + 1)
        sentences = document[start : start + count]
        while len(sentences) > 1 and sum(_size(own[0]) for own in sentences) > _MOST_CHARACTERS:
            sentences.pop()
        return [joined([rng.choice(own) for own in sentences]) for _ in range(_RIVALS)]


def joined(sentences: Sequence[Segment]) -> Segment:
    sides = {"source": "", "translation": ""}
    errors: list[Error] = []
    for sentence in sentences:
        for side, before in sides.items():
            text = getattr(sentence, side)
            sides[side] = texts.joined(before, text) if before else text
            start = len(sides[side]) - len(text)
            own = (error for error in sentence.errors or () if error.side == side)
            errors += [error._replace(start=start + error.start, end=start + error.end) for error in own]
    unmarked = {sentence.unmarked for sentence in sentences} - {""}
    return Segment(
        "paragraph",
        sides["source"],
        sides["translation"],
        wrong=1 - math.prod(1 - (sentence.wrong or 0) for sentence in sentences),
        score=max(sum(sentence.score or 0 for sentence in sentences), -MOST_POINTS),
        errors=tuple(errors) if len(unmarked) < 2 else None,
        unmarked=min(unmarked, default=""),
    )


def _documents(corpus: Corpus) -> list[list[list[Segment]]]:
    found: dict[str, dict[str, list[Segment]]] = collections.defaultdict(dict)
    for segment in corpus.segments:
        if segment.translation.strip():
            found[segment.document].setdefault(segment.source, []).append(segment)
    return [list(sources.values()) for sources in found.values()]


def _size(segment: Segment) -> int:
    return len(segment.source) + len(segment.translation)
