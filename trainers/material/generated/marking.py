"""Labels generated segments by their difference from the correct ones."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel

from corpora.segments import Error, Segment
from trainers.material.generated import texts


class Pair(NamedTuple):
    source: str
    translation: str


def correct(pair: Pair) -> Segment:
    return Segment("correct", *pair, post_edit=pair.translation, wrong=0.0, errors=())


def flawed(kind: str, pair: Pair, translation: str) -> Segment:
    """`translation` still means what that of `pair` does."""
    errors = tuple(
        Error("translation", *span, False) for span, _ in _differences(translation, pair.translation) if span
    )
    return Segment(kind, pair.source, translation, post_edit=pair.translation, wrong=0.0, errors=errors)


def edited(kind: str, pair: Pair, translation: str) -> Segment:
    """An editor would change `translation` into that of `pair`. Whether it means the same is unknown."""
    return Segment(kind, pair.source, translation, post_edit=pair.translation)


def mistranslated(kind: str, source: str, translation: str, right: str | None, meant: str | None) -> Segment:
    """Labels a wrong translation. Its `id` is the kind of error.

    Args:
        right: a right translation of `source`, if one is known.
        meant: what `translation` really says, in the language of the source, if that is known.
    """
    errors, unmarked = [], ""
    if right is not None:
        found = list(_differences(translation.lower(), right.lower()))
        errors += [Error("translation", *span, True) for span, _ in found if span]
        unmarked = "source" if meant is None and (not errors or len(translation) < 0.7 * len(right)) else ""
    if meant is not None:
        found = list(_differences(source.lower(), meant.lower()))
        omitted = not any(other for _, other in found)
        errors += [Error("source", *span, omitted) for span, _ in found if span]
        if omitted:
            errors = [error for error in errors if error.side == "source"]
        elif right is None:
            unmarked = "translation"
    return Segment(kind, source, translation, right, wrong=1.0, errors=tuple(errors), unmarked=unmarked)


Span = tuple[int, int] | None


def _differences(text: str, other: str) -> Iterator[tuple[Span, Span]]:
    """Yields the stretches of both texts that lie between the words that they share."""
    ours, theirs = texts.tokens(text), texts.tokens(other)
    i = j = 0
    for start, other_start, size in Indel.editops(
        [t[0] for t in ours], [t[0] for t in theirs]
    ).as_matching_blocks():
        parts = [
            [t for t in part if t[0][-1].isalnum() or len(t[0]) > 1]
            for part in (ours[i:start], theirs[j:other_start])
        ]
        if any(parts):
            first, second = ((part[0].start(), part[-1].end()) if part else None for part in parts)
            yield first, second
        i, j = start + size, other_start + size
