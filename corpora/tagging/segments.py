"""The records that the tagger reads and writes."""

import dataclasses
import hashlib
import re
from collections.abc import Iterable, Sequence
from typing import NotRequired, TypedDict

import numpy as np

from configs.errors import UserError
from corpora.text import text_fault

TAG_NAMES = ("OK", "BAD")


@dataclasses.dataclass(frozen=True, slots=True)
class Segment:
    """A source and its translation. Tags have one byte a word or gap, 1 for BAD."""

    id: str
    source: str
    translation: str
    post_edit: str | None = None
    tags: bytes | None = None
    hter: float | None = None
    source_pos: str | None = None
    translation_pos: str | None = None
    gap_tags: bytes | None = None
    source_tags: bytes | None = None
    # Its file says that nobody has confirmed it.
    draft: bool = False
    # A plural form for one or two counts, which may spell the count out.
    fixed_count: bool = False


class Tagged(TypedDict):
    """The tagger's answer for a segment. `translation[starts[i]:ends[i]] == words[i]`."""

    id: str
    words: list[str]
    tags: list[str]
    bad_probability: list[float]
    starts: list[int]
    ends: list[int]
    hter: float
    checks: list[str]
    route: NotRequired[str]
    # From a pretrained tagger only. Gap i lies before word i, and the last one at the end.
    gap_tags: NotRequired[list[str]]
    gap_bad_probability: NotRequired[list[float]]
    source_words: NotRequired[list[str]]
    source_tags: NotRequired[list[str]]
    source_bad_probability: NotRequired[list[float]]
    source_starts: NotRequired[list[int]]
    source_ends: NotRequired[list[int]]


Reviewed = tuple[Segment, Tagged]


@dataclasses.dataclass(frozen=True)
class Corpus:
    """Segments in input order. `tokenized` text is already split into words at ASCII spaces."""

    name: str
    segments: Sequence[Segment]
    tokenized: bool

    @property
    def sources(self) -> list[str]:
        return [segment.source for segment in self.segments]

    @property
    def translations(self) -> list[str]:
        return [segment.translation for segment in self.segments]

    @property
    def gold_tags(self) -> np.ndarray:
        """The tags of all the words of a labelled corpus, one segment after another."""
        return np.frombuffer(b"".join(segment.tags or b"" for segment in self.segments), dtype=np.int8)

    @property
    def word_counts(self) -> np.ndarray:
        return np.array([len(segment.tags or b"") for segment in self.segments])

    def having(self, segments: Iterable[Segment]) -> "Corpus":
        return dataclasses.replace(self, segments=list(segments))

    def sample(self, most: int, seed: int) -> "Corpus":
        return self.having(sample(self.segments, most, seed))

    def fingerprint(self) -> dict[str, object]:
        """Identifies the content without disclosing it, or the path that it came from."""
        digest = hashlib.sha256(bytes([self.tokenized]))
        for segment in self.segments:
            fields = [getattr(segment, field.name) for field in dataclasses.fields(segment)[1:]]
            digest.update(ascii(fields).encode())
        return {"segments": len(self.segments), "sha256": digest.hexdigest()}


def sample(segments: Sequence[Segment], most: int, seed: int) -> list[Segment]:
    """Returns a random choice, in the order of the input."""
    return [segments[row] for row in np.sort(np.random.default_rng(seed).permutation(len(segments))[:most])]


def split_at_spaces(text: str) -> list[str]:
    return [word for word in text.split(" ") if word]


def detokenised(text: str) -> str:
    """Takes out the spaces that a tokenizer put around punctuation, since users' text has none."""
    return re.sub(r"(?<=[(\[]) | (?=[,.;:!?%)\]]|'s\b)", "", text)


def checked(segment: Segment, place: str) -> Segment:
    for side, text in (("source", segment.source), ("translation", segment.translation)):
        if fault := text_fault(text):
            raise UserError(f"{place}: the {side} {fault}")
    return segment
