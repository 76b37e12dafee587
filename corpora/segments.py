"""The records that the formats, the checks and the tagger share."""

import dataclasses
import hashlib
import operator
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, NotRequired, TypedDict

from configs.errors import UserError
from corpora.text import text_fault

# The plain rules need no NumPy, and start sooner without it.
if TYPE_CHECKING:
    import numpy as np

TAG_NAMES = ("OK", "BAD")
SEVERITIES = ("none", "minor", "major")


class Error(NamedTuple):
    """An error that a rater marked. It is `major` if it changes, adds or loses meaning.

    On the source side, a major error is an omission. `share` is that of the segment's raters who marked it.
    """

    side: str
    start: int
    end: int
    major: bool
    share: float = 1.0


class Plural(NamedTuple):
    """What a segment that is one form of a plural needs to know of the others."""

    form: str
    # Whether it stands for one number only, and so may leave the count out.
    single: bool
    # The source's form for most counts, and the text of its other forms.
    general: str
    others: str
    # The placeholder that is the count, where the format tells.
    count_names: tuple[str, ...] = ()
    # The forms that the translation lacks. Only the first form that it has lists them.
    missing: tuple[str, ...] = ()
    # Likewise, the missing forms that only fractions or millions reach.
    rare: tuple[str, ...] = ()
    # The whole numbers below 200 that select this form, where the format has rules of its own.
    counts: tuple[int, ...] = ()
    # Whether the file lacks this form. It has a segment all the same, so that it can be written.
    absent: bool = False
    # Whether its forms are those of first, second and third.
    ordinal: bool = False


class Details(NamedTuple):
    """What a localisation file says of a segment."""

    line: int = 0
    source_language: str = ""
    language: str = ""
    # The developer's, for the translator.
    note: str = ""
    context: str = ""
    max_length: int = 0
    # The syntaxes that it is written in, as gettext's flags name them but without their "-format".
    formats: frozenset[str] = frozenset()
    plural: Plural | None = None
    # The inline codes that the translator moved between the segments of its unit.
    movable_codes: frozenset[str] = frozenset()
    # Whether its platform passes over it and shows the source, as gettext does with a fuzzy entry.
    fuzzy: bool = False


NO_DETAILS = Details()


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
    details: Details = dataclasses.field(default=NO_DETAILS, compare=False)
    # The share of its raters who found a major error, and their score, of which higher is better.
    wrong: float | None = None
    score: float | None = None
    errors: tuple[Error, ...] | None = None
    # A side that has an error which `errors` does not place.
    unmarked: str = ""
    document: str = ""
    # It was put before a person because something was suspected, so it is no sample of its corpus.
    selected: bool = False

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """This is several times as quick as a dataclass's own way, for handing many to another process."""
        return Segment, _FIELDS_OF(self)

    @property
    def is_rated(self) -> bool:
        return self.wrong is not None or self.score is not None


_FIELDS_OF = operator.attrgetter(*(field.name for field in dataclasses.fields(Segment)))


class Flaw(NamedTuple):
    """A fault that a format's reader finds in the file itself, such as a key that is defined twice."""

    line: int
    # That of the string which it concerns, if any.
    id: str
    # "file" or "obsolete"
    rule: str
    message: str
    # If not, it is only a note.
    sure: bool = True


class Catalogue(NamedTuple):
    """All that was read from one file of translations."""

    path: Path
    segments: Sequence[Segment]
    flaws: Sequence[Flaw] = ()
    # What its path says, for the flaws of a file that has no translated segment to tell.
    language: str = ""


class Span(TypedDict):
    """Words that have an error. On the `source` side, they were left out of the translation."""

    side: str
    start: int
    end: int
    severity: str
    probability: float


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
    # From a shipped tagger, and from one that was fine-tuned from it or trained on ratings.
    error_probability: NotRequired[float]
    spans: NotRequired[list[Span]]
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
    def texts(self) -> list[tuple[str, str]]:
        return [(segment.source, segment.translation) for segment in self.segments]

    @property
    def gold_tags(self) -> "np.ndarray":
        """The tags of all the words of a labelled corpus, one segment after another."""
        import numpy as np

        return np.frombuffer(b"".join(segment.tags or b"" for segment in self.segments), dtype=np.int8)

    @property
    def word_counts(self) -> "np.ndarray":
        import numpy as np

        return np.array([len(segment.tags or b"") for segment in self.segments])

    def having(self, segments: Iterable[Segment]) -> "Corpus":
        return dataclasses.replace(self, segments=list(segments))

    def sample(self, most: int, seed: int) -> "Corpus":
        from corpora.splits import sample

        return self.having(sample(self.segments, most, seed))

    def fingerprint(self) -> dict[str, object]:
        """Identifies the content without disclosing it, or the path that it came from."""
        digest = hashlib.sha256(bytes([self.tokenized]))
        for segment in self.segments:
            fields = [
                getattr(segment, field.name)
                for field in dataclasses.fields(segment)
                if field.name not in ("id", "details")
            ]
            digest.update(ascii(fields).encode())
        return {"segments": len(self.segments), "sha256": digest.hexdigest()}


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
