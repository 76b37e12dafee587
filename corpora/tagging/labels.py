"""Tags and HTER from post-edits, by the rules of the WMT tasks."""

import collections
import dataclasses
import logging
from collections.abc import Callable, Sequence

import numpy as np
import regex
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.lib_ter import translation_edit_rate

from configs.errors import UserError
from corpora.segments import Corpus, Error, Segment, split_at_spaces

Splitter = Callable[[Sequence[str]], list[list[str]]]
"""Splits raw texts into words. Raw text is split by a model's own layer, which callers pass in."""

# The search for shifts is cubic, so longer segments count substitutions, insertions and deletions only.
_MAX_WORDS_WITH_SHIFTS = 200
_BATCH = 4096
_VISIBLE = regex.compile(r"[^\p{Z}\p{Cc}\u200b\ufeff]")
_log = logging.getLogger("postedit")


def at_spaces(texts: Sequence[str]) -> list[list[str]]:
    """The `Splitter` of text that is already tokenized."""
    return [split_at_spaces(text) for text in texts]


def align(translation: Sequence[str], post_edit: Sequence[str]) -> list[tuple[int | None, int | None]]:
    """Pairs word positions by Levenshtein distance on lower-cased words; None stands for no partner.

    The trace runs from the end. On a tie it prefers the diagonal, then an extra translation word.
    """
    ids: dict[str, int] = {}
    rows = [ids.setdefault(word.lower(), len(ids)) for word in translation]
    columns = np.array([ids.setdefault(word.lower(), len(ids)) for word in post_edit], dtype=np.int32)
    # Stored minus the column number, so that a run of insertions is a running minimum.
    table = np.zeros((len(rows) + 1, len(columns) + 1), dtype=np.int16)
    for i, word in enumerate(rows, start=1):
        table[i, 0] = i
        np.minimum(table[i - 1, :-1] - (columns == word), table[i - 1, 1:] + 1, out=table[i, 1:])
        np.minimum.accumulate(table[i], out=table[i])
    pairs: list[tuple[int | None, int | None]] = []
    i, j, cell = len(rows), len(columns), table.item
    while i or j:
        if i and j and cell(i, j) == cell(i - 1, j - 1) - (rows[i - 1] == columns.item(j - 1)):
            i, j = i - 1, j - 1
            pairs.append((i, j))
        elif i and cell(i, j) == cell(i - 1, j) + 1:
            i -= 1
            pairs.append((i, None))
        else:
            j -= 1
            pairs.append((None, j))
    return pairs[::-1]


def word_and_gap_tags(
    translation: Sequence[str], post_edit: Sequence[str], ignore_case: bool = False
) -> tuple[bytes, bytes]:
    """A word is BAD where the post-edit replaced or dropped it, and a gap where it put words in."""
    fold = str.lower if ignore_case else str
    words, gaps = bytearray(), bytearray(len(translation) + 1)
    for i, j in align(translation, post_edit):
        if i is None:
            gaps[len(words)] = 1
        else:
            words.append(j is None or fold(translation[i]) != fold(post_edit[j]))
    return bytes(words), bytes(gaps)


def hter(translation: Sequence[str], post_edit: Sequence[str]) -> float:
    """Returns the translation edit rate with shifts, ignoring case, capped at 1."""
    ours, theirs = [word.lower() for word in translation], [word.lower() for word in post_edit]
    if not theirs:
        return float(bool(ours))
    edits, longer = Levenshtein.distance(ours, theirs), max(len(ours), len(theirs))
    # No order of the words needs fewer edits than this, and a shift is an edit itself.
    fewest = longer - (collections.Counter(ours) & collections.Counter(theirs)).total()
    if edits > fewest + 1 and longer <= _MAX_WORDS_WITH_SHIFTS:
        edits, _ = translation_edit_rate(ours, theirs)
    return min(edits / len(theirs), 1.0)


def with_labels(corpus: Corpus) -> Corpus:
    """Returns the segments that have tags, a post-edit or a rating."""
    segments = [s for s in corpus.segments if s.tags is not None or s.post_edit is not None or s.is_rated]
    if not segments:
        raw = "Fill a post_edit or a verdict column, or add the post-edited file, as in job.xlf+edited.xlf."
        mend = "Add a .tags or a .pe file." if corpus.tokenized else raw
        raise UserError(f"{corpus.name}: has no labelled segment. {mend}")
    if left_out := len(corpus.segments) - len(segments):
        _log.warning("%s: left out %d segments that have no post-edit and no rating.", corpus.name, left_out)
    return corpus.having(segments)


def labelled(corpus: Corpus, split: Splitter, *, ignore_case: bool = False, with_hter: bool = True) -> Corpus:
    """Returns the segments that have labels, with their missing tags and HTER derived from post-edits.

    Without a post-edit, the share of BAD words stands in for HTER.
    """
    segments = list(with_labels(corpus).segments)
    pending = [i for i, segment in enumerate(segments) if _lacks_labels(segment, with_hter)]
    for start in range(0, len(pending), _BATCH):
        rows = pending[start : start + _BATCH]
        texts = [text for i in rows for text in (segments[i].translation, segments[i].post_edit or "")]
        words = at_spaces(texts) if corpus.tokenized else split(texts)
        for i, ours, theirs in zip(rows, words[::2], words[1::2], strict=True):
            segment = segments[i]
            tags, gaps = segment.tags or b"", segment.gap_tags
            if segment.post_edit is not None and gaps is None:
                derived, gaps = word_and_gap_tags(ours, theirs, ignore_case)
                tags = derived if segment.tags is None else tags
            rate = segment.hter
            if with_hter and rate is None:
                rate = sum(tags) / max(len(tags), 1) if segment.post_edit is None else hter(ours, theirs)
            segments[i] = dataclasses.replace(segment, tags=tags, hter=rate, gap_tags=gaps)
    return corpus.having(segments)


def _lacks_labels(segment: Segment, with_hter: bool) -> bool:
    """Whether it lacks one that follows from those that it has."""
    if segment.post_edit is None:
        return with_hter and segment.tags is not None and segment.hter is None
    return segment.tags is None or (with_hter and (segment.hter is None or segment.gap_tags is None))


def tokenized(corpus: Corpus, split: Splitter) -> Corpus:
    """Returns a corpus with the same words, split at spaces. A space within a word becomes U+00A0."""
    if corpus.tokenized:
        return corpus
    segments = []
    for start in range(0, len(corpus.segments), _BATCH):
        batch = corpus.segments[start : start + _BATCH]
        split_up = split([text for s in batch for text in (s.source, s.translation, s.post_edit or "")])
        texts = [" ".join(word.replace(" ", "\xa0") for word in words) for words in split_up]
        for segment, source, translation, edit in zip(batch, *(texts[i::3] for i in range(3)), strict=True):
            post_edit = None if segment.post_edit is None else edit
            spaced = dataclasses.replace(segment, source=source, translation=translation, post_edit=post_edit)
            if segment.errors:
                moved = tuple(_moved(error, segment, spaced) for error in segment.errors)
                spaced = dataclasses.replace(spaced, errors=moved)
            segments.append(spaced)
    return Corpus(corpus.name, segments, tokenized=True)


def _moved(error: Error, old: Segment, new: Segment) -> Error:
    """Carries a span over to a text that differs in its white space alone."""
    before, after = getattr(old, error.side), getattr(new, error.side)
    places = [match.start() for match in _VISIBLE.finditer(after)] + [len(after)]
    start, end = (len(_VISIBLE.findall(before, 0, offset)) for offset in (error.start, error.end))
    return error._replace(start=places[start], end=places[end - 1] + 1 if end > start else places[start])


def joined(corpora: Sequence[Corpus], split: Splitter) -> Corpus:
    """Returns one corpus of all the segments. It is raw text only if they all are."""
    if any(corpus.tokenized for corpus in corpora):
        corpora = [tokenized(corpus, split) for corpus in corpora]
    segments = [segment for corpus in corpora for segment in corpus.segments]
    return Corpus(", ".join(corpus.name for corpus in corpora), segments, corpora[0].tokenized)
