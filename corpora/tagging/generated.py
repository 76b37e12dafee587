"""Generates what research corpora lack and users' files have: gross failures, correct and very short text."""

import dataclasses
import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from corpora.tagging import labels
from corpora.tagging.segments import Corpus, Segment, detokenised, split_at_spaces

Links = Sequence[tuple[int, int]]
_LONGEST_PHRASE = 6
_PLACEHOLDERS = ("%s", "%d", "%1$s", "%(name)s", "{0}", "{name}", "{count}", "{{user}}", "<br/>", "<x1/>")
# Chinese characters and the punctuation that goes with them.
_WIDE = "[\u3001-\u9fff\uff01-\uff65]"


class Pair(NamedTuple):
    """A correct translation, with the positions of the words that correspond."""

    source: list[str]
    translation: list[str]
    links: Links

    def reversed(self) -> "Pair":
        return Pair(self.translation, self.source, [(j, i) for i, j in self.links])


Change = Callable[[Pair, Pair, random.Random], Segment | None]
"""Takes a pair and another of the same languages. It returns None where it cannot apply."""


def correct(pair: Pair, _: Pair, __: random.Random) -> Segment:
    return _segment(pair, pair.translation, set(), set())


def copied(pair: Pair, _: Pair, __: random.Random) -> Segment:
    """Names and numbers that the translation keeps stay OK."""
    bad = {i for i, word in enumerate(pair.source) if word not in pair.translation}
    return _segment(pair, pair.source, bad, bad)


def unrelated(pair: Pair, other: Pair, _: random.Random) -> Segment | None:
    if set(pair.translation) >= set(other.translation):
        return None
    bad, lost = (
        {i for i, word in enumerate(words) if any(map(str.isalnum, word))}
        for words in (other.translation, pair.source)
    )
    return _segment(pair, other.translation, bad, lost)


def truncated(pair: Pair, _: Pair, rng: random.Random) -> Segment | None:
    """The final stop stays in some, so that its absence is not all that a model learns."""
    size = len(pair.translation)
    kept = round(size * rng.uniform(0.2, 0.8))
    if not 0 < kept < size or not any(map(str.isalnum, "".join(pair.translation[kept:]))):
        return None
    stop = int(not pair.translation[-1].isalnum() and kept + 1 < size and rng.random() < 0.4)
    lost = {i for i, j in pair.links if kept <= j < size - stop}
    words = pair.translation[:kept] + pair.translation[size - stop :]
    return _segment(pair, words, set(), lost, gap=kept)


def changed_number(pair: Pair, _: Pair, rng: random.Random) -> Segment | None:
    numbers = [
        j for j, word in enumerate(pair.translation) if re.search("[0-9]", word) and word in pair.source
    ]
    if not numbers:
        return None
    j = rng.choice(numbers)
    old = pair.translation[j]
    at = rng.choice([digit.start() for digit in re.finditer("[0-9]", old)])
    new = old[:at] + rng.choice([d for d in "123456789" if d != old[at]]) + old[at + 1 :]
    return _segment(
        pair, [*pair.translation[:j], new, *pair.translation[j + 1 :]], {j}, {pair.source.index(old)}
    )


def wrong_word(pair: Pair, other: Pair, rng: random.Random) -> Segment | None:
    """Longer words are likelier to be chosen, since they carry more of the meaning."""
    ours = [j for j, word in enumerate(pair.translation) if _is_word(word)]
    theirs = [word for word in other.translation if _is_word(word) and word not in pair.translation]
    if not ours or not theirs:
        return None
    [j] = rng.choices(ours, [len(pair.translation[j]) ** 2 for j in ours])
    [word] = rng.choices(theirs, [len(word) ** 2 for word in theirs])
    lost = {i for i, linked in pair.links if linked == j}
    return _segment(pair, [*pair.translation[:j], word, *pair.translation[j + 1 :]], {j}, lost)


# How many of each kind are made for each real segment: from whole post-edits, and from phrases of them.
SHARES: dict[Change, tuple[float, float]] = {
    correct: (0.07, 0.18),
    copied: (0.015, 0.03),
    unrelated: (0.02, 0.03),
    truncated: (0.03, 0.02),
    changed_number: (0.025, 0.01),
    wrong_word: (0.02, 0.03),
}
# Users mostly translate from English, and research corpora mostly into it.
_REVERSED = 0.35


def generate(corpus: Corpus, links: Sequence[Links], seed: int) -> Iterator[Segment]:
    """Yields labelled segments made from the post-edits of a tokenized corpus of one language pair."""
    rng = random.Random(seed)
    whole = [_post_edited(*row) for row in zip(corpus.segments, links, strict=True)]
    whole = [pair for pair in whole if pair.source and pair.translation]
    phrases = [phrase for pair in whole for _ in range(3) if (phrase := _phrase(pair, rng))]
    for change, shares in SHARES.items():
        for pairs, share in zip((whole, phrases), shares, strict=True):
            wanted = round(share * len(whole))
            for pair in rng.sample(pairs, len(pairs)):
                if not wanted:
                    break
                both = [pair, rng.choice(pairs)]
                if rng.random() < _REVERSED:
                    both = [one.reversed() for one in both]
                if segment := change(both[0], both[1], rng):
                    wanted -= 1
                    yield segment


def as_typed(text: str) -> str:
    """Returns tokenized text as a person would have typed it."""
    text = re.sub(rf"(?<={_WIDE}) +| +(?={_WIDE})| (?=['’](?:t|d|m|re|ve|ll)\b|[।”»])|(?<=[„«]) ", "", text)
    return re.sub(r'" ([^"]*) "', r'"\1"', detokenised(text))


def resplit(segments: Sequence[Segment], split: labels.Splitter) -> list[Segment]:
    """Returns labelled, tokenized segments with the words that `split` finds in their raw text."""
    raw = [
        Segment(s.id, as_typed(s.source), as_typed(s.translation), as_typed(s.post_edit or ""))
        for s in segments
    ]
    changed = []
    for old, new in zip(segments, labels.tokenized(Corpus("", raw, False), split).segments, strict=True):
        if new.translation == old.translation:
            tags, gaps = old.tags, old.gap_tags
        else:
            ours, theirs = labels.at_spaces([new.translation, new.post_edit or ""])
            tags, gaps = labels.word_and_gap_tags(ours, theirs)
        source_tags = old.source_tags and _by_characters(old.source_tags, old.source, new.source)
        changed.append(
            dataclasses.replace(new, tags=tags, gap_tags=gaps, source_tags=source_tags, hter=old.hter)
        )
    return changed


def _by_characters(tags: bytes, old: str, new: str) -> bytes | None:
    """Carries tags over to another split of the same characters."""
    marks = [tag for tag, word in zip(tags, split_at_spaces(old), strict=True) for _ in word]
    words, each = split_at_spaces(new), iter(marks)
    if sum(map(len, words)) != len(marks):
        return None
    return bytes(max([next(each) for _ in word]) for word in words)


def _segment(pair: Pair, words: list[str], bad: set[int], lost: set[int], gap: int | None = None) -> Segment:
    """`bad` are positions in `words`, and `lost` in the source."""
    size = len(pair.translation)
    edits = size - len(words) if gap is not None else len(bad) + max(size - len(words), 0) * bool(bad)
    return Segment(
        "generated",
        " ".join(pair.source),
        " ".join(words),
        " ".join(pair.translation),
        tags=bytes(j in bad for j in range(len(words))),
        hter=min(edits / size, 1.0),
        gap_tags=bytes(j == gap for j in range(len(words) + 1)),
        source_tags=bytes(i in lost for i in range(len(pair.source))),
    )


def _post_edited(segment: Segment, links: Links) -> Pair:
    """Follows the links from the translation on to the post-edit."""
    source, translation, post_edit = labels.at_spaces(
        [segment.source, segment.translation, segment.post_edit or ""]
    )
    moved = {i: j for i, j in labels.align(translation, post_edit) if i is not None and j is not None}
    return Pair(source, post_edit, [(i, moved[j]) for i, j in links if j in moved and i < len(source)])


def _phrase(pair: Pair, rng: random.Random) -> Pair | None:
    """Cuts out a few words that are linked to each other alone, and dresses them as an interface string."""
    start = rng.randrange(len(pair.source))
    ours = range(start, min(start + rng.randint(1, _LONGEST_PHRASE), len(pair.source)))
    links = [(i, j) for i, j in pair.links if i in ours]
    if {i for i, _ in links} != set(ours):
        return None
    theirs = range(min(j for _, j in links), max(j for _, j in links) + 1)
    if len(theirs) > len(ours) + 2 or any(j in theirs and i not in ours for i, j in pair.links):
        return None
    sides = [pair.source[ours.start : ours.stop], pair.translation[theirs.start : theirs.stop]]
    # A phrase that starts with punctuation or ends in a function word is no string of an interface.
    if not all(any(map(str.isalnum, words[0])) and len(words[-1].encode()) > 3 for words in sides):
        return None
    if rng.random() < 0.7:
        sides = [[words[0][0].upper() + words[0][1:], *words[1:]] for words in sides]
    end = [rng.choice(_PLACEHOLDERS)] * (rng.random() < 0.15) + [rng.choice(".:")] * (rng.random() < 0.25)
    return Pair(sides[0] + end, sides[1] + end, [(i - ours.start, j - theirs.start) for i, j in links])


def _is_word(text: str) -> bool:
    return text[0].isalpha()
