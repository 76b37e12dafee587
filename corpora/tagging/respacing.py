"""Turns the tokenized text of research corpora into text as users have it, and keeps its labels."""

import dataclasses
import re
from collections.abc import Sequence

from corpora.segments import Corpus, Segment, detokenised, split_at_spaces
from corpora.tagging import labels

# Chinese characters and the punctuation that goes with them.
_WIDE = "[\u3001-\u9fff\uff01-\uff65]"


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
        texts = {"source": new.source, "translation": new.translation, "post_edit": new.post_edit}
        changed.append(dataclasses.replace(old, tags=tags, gap_tags=gaps, source_tags=source_tags, **texts))  # type: ignore[arg-type]
    return changed


def _by_characters(tags: bytes, old: str, new: str) -> bytes | None:
    """Carries tags over to another split of the same characters."""
    marks = [tag for tag, word in zip(tags, split_at_spaces(old), strict=True) for _ in word]
    words, each = split_at_spaces(new), iter(marks)
    if sum(map(len, words)) != len(marks):
        return None
    return bytes(max([next(each) for _ in word]) for word in words)
