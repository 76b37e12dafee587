"""The records that the tagger reads and writes."""

import dataclasses
import hashlib
import re
import zlib
from collections.abc import Iterable, Sequence
from typing import NotRequired, TypedDict

import numpy as np

from configs.errors import UserError
from configs.limits import MAX_CHARACTERS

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


def text_fault(text: str) -> str | None:
    """Returns why no model can take `text`, as the end of a message, or None if it is fine."""
    if len(text) > MAX_CHARACTERS:
        return f"has {len(text):,} characters, past the limit of {MAX_CHARACTERS:,}. Split it into sentences."
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        return "holds half of a surrogate pair, which is not text. Remove it."
    return None


def checked(segment: Segment, place: str) -> Segment:
    for side, text in (("source", segment.source), ("translation", segment.translation)):
        if fault := text_fault(text):
            raise UserError(f"{place}: the {side} {fault}")
    return segment


def shuffled_groups(keys: Sequence[str], seed: int) -> np.ndarray:
    """Numbers the distinct keys from 0 in a seeded order that does not depend on the order of the rows."""
    distinct = sorted(set(keys), key=lambda key: (zlib.crc32(key.encode()), key))
    numbers = dict(zip(distinct, np.random.default_rng(seed).permutation(len(distinct)), strict=True))
    return np.array([numbers[key] for key in keys], dtype=np.int64)


def held_out(keys: Sequence[str], share: float, seed: int) -> np.ndarray:
    """Marks the rows of about `share` of the distinct keys: at least one key, and never all of several."""
    groups = shuffled_groups(keys, seed)
    count = groups.max() + 1
    return groups < max(1, min(round(count * share), count - 1))
