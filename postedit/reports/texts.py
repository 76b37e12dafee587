"""A text as the pages' `paragraph` takes it: an object with its `direction` and its `parts`.

A part is a string, a placeholder `{code}`, a mark `{kind, percent, parts}` or a change `{change, parts}`.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

import regex
from rapidfuzz.distance import Levenshtein

from corpora.syntaxes import patterns
from corpora.text import UNSPACED
from postedit.reports.marks import Mark

Part = str | dict[str, Any]
# A word with the space before it. In a script without spaces, it is one character.
_WORD = regex.compile(rf"\s*+(?:[^\s{UNSPACED}\u3001-\u303f.,;:!?()\"]+|\X)|\s+")


def marked_text(text: str, found: Iterable[Mark] = ()) -> dict[str, Any]:
    parts: list[Part] = []
    done = 0
    for mark in found:
        parts += _with_codes(text[done : mark.start])
        inner = list(_with_codes(text[mark.start : mark.end]))
        parts.append({"kind": mark.kind, "percent": round(100 * mark.probability), "parts": inner})
        done = mark.end
    return {"direction": _direction(text), "parts": [*parts, *_with_codes(text[done:])]}


def changed_text(before: str, text: str) -> dict[str, Any]:
    """A change is "del" for what only `before` has, and "ins" for what only `text` has."""
    old, new = _WORD.findall(before), _WORD.findall(text)
    parts: list[Part] = []
    old_done = done = 0
    for old_start, start, size in Levenshtein.editops(old, new).as_matching_blocks():
        for change, words in (("del", old[old_done:old_start]), ("ins", new[done:start])):
            if words:
                parts.append({"change": change, "parts": list(_with_codes("".join(words)))})
        old_done, done = old_start + size, start + size
        parts += _with_codes("".join(new[start:done]))
    return {"direction": _direction(text), "parts": parts}


def _with_codes(text: str) -> Iterator[Part]:
    done = 0
    for found in patterns.CODE.finditer(text):
        if found.start() > done:
            yield text[done : found.start()]
        yield {"code": found[0]}
        done = found.end()
    if text[done:]:
        yield text[done:]


def _direction(text: str) -> str:
    """A browser goes by the first letter, which in right-to-left text is often that of a code or a name."""
    kinds = [] if text.isascii() else list(map(unicodedata.bidirectional, patterns.CODE.sub("", text)))
    return "rtl" if 3 * (kinds.count("R") + kinds.count("AL")) > kinds.count("L") else "ltr"
