"""A text as the pages' `paragraph` takes it: an object with its `direction` and its `parts`.

A part is a string, a placeholder `{code}`, a mark `{kind, percent, parts}` or a change `{change, parts}`.
"""

import itertools
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

import regex
from rapidfuzz.distance import Levenshtein

from corpora.syntaxes import codes
from corpora.text import UNSPACED
from postedit.reports.marks import Mark

Part = str | dict[str, Any]
# A word with the space before it. In a script without spaces, it is one character.
_WORD = regex.compile(rf"\s*+(?:[^\s{UNSPACED}\u3001-\u303f.,;:!?()\"]+|\X)|\s+")


class _Text:
    """A text that is cut only between its codes, since half of one cannot be kept from left to right."""

    def __init__(self, text: str, formats: frozenset[str]) -> None:
        self.text = text
        self._ends = dict(codes.spans(text, formats))
        self._around = {
            inside: (start, end) for start, end in self._ends.items() for inside in range(start + 1, end)
        }

    def widened(self, start: int, end: int) -> tuple[int, int]:
        if start in self._around:
            start = self._around[start][0]
        if end in self._around:
            end = self._around[end][1]
        return start, end

    def parts(self, start: int, end: int) -> list[Part]:
        parts: list[Part] = []
        for first in filter(self._ends.__contains__, range(start, end) if self._ends else ()):
            parts += [self.text[start:first], {"code": self.text[first : self._ends[first]]}]
            start = self._ends[first]
        return [part for part in (*parts, self.text[start:end]) if part]

    def word_edges(self) -> list[int]:
        ends = (word.end() for word in _WORD.finditer(self.text))
        return [0, *(end for end in ends if end not in self._around)]

    def direction(self) -> str:
        """A browser goes by the first letter, which in right-to-left text is often a code's or a name's."""
        if self.text.isascii():
            return "ltr"
        prose = "".join(part for part in self.parts(0, len(self.text)) if isinstance(part, str))
        kinds = list(map(unicodedata.bidirectional, prose))
        return "rtl" if 3 * (kinds.count("R") + kinds.count("AL")) > kinds.count("L") else "ltr"


def marked_text(
    text: str, found: Iterable[Mark] = (), formats: frozenset[str] = frozenset()
) -> dict[str, Any]:
    """`formats` are those of the string's details, which say what a placeholder is."""
    whole = _Text(text, formats)
    return {"direction": whole.direction(), "parts": list(_marked_parts(whole, found))}


def _marked_parts(whole: _Text, found: Iterable[Mark]) -> Iterator[Part]:
    done = 0
    for mark in found:
        start, end = whole.widened(mark.start, mark.end)
        if start < done and end <= done:
            continue
        start = max(start, done)
        yield from whole.parts(done, start)
        yield {"kind": mark.kind, "percent": round(100 * mark.probability), "parts": whole.parts(start, end)}
        done = end
    yield from whole.parts(done, len(whole.text))


def changed_text(before: str, text: str, formats: frozenset[str] = frozenset()) -> dict[str, Any]:
    """A change is "del" for what only `before` has, and "ins" for what only `text` has."""
    old, new = _Text(before, formats), _Text(text, formats)
    old_edges, edges = old.word_edges(), new.word_edges()
    old_words = [before[start:end] for start, end in itertools.pairwise(old_edges)]
    words = [text[start:end] for start, end in itertools.pairwise(edges)]
    parts: list[Part] = []
    old_done = done = 0
    for old_start, start, size in Levenshtein.editops(old_words, words).as_matching_blocks():
        if old_start > old_done:
            parts.append({"change": "del", "parts": old.parts(old_edges[old_done], old_edges[old_start])})
        if start > done:
            parts.append({"change": "ins", "parts": new.parts(edges[done], edges[start])})
        old_done, done = old_start + size, start + size
        parts += new.parts(edges[start], edges[done])
    return {"direction": new.direction(), "parts": parts}
