"""Finds the words of raw text, and keeps the counts that tell which changes to it are fluent."""

import collections
import functools
import itertools
import random
from collections.abc import Iterable, Sequence

import numpy as np
import regex
import scipy.sparse

from corpora.syntaxes.patterns import CODE
from corpora.text import UNSPACED

_LETTERS = rf"[[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]--[{UNSPACED}]]+"
_TOKEN = regex.compile(rf"(?V1){CODE.pattern}|{_LETTERS}(?:['’-]{_LETTERS})*|\X(?<!\s)")
# Without spaces, two characters, a run of katakana or a few syllables stand in for a word.
_WORD = regex.compile(
    rf"(?V1){CODE.pattern}|({_LETTERS}(?:['’-]{_LETTERS})*|\p{{Han}}{{2}}|[\p{{Katakana}}ー]{{3,}}"
    r"|(?:[\p{Thai}\p{Khmer}\p{Myanmar}\p{Lao}]\p{M}*){4})"
)
_NAME = regex.compile(r"(?<=[\p{Ll},] )\p{Lu}\p{L}{2,}(?: \p{Lu}\p{L}+)*")
# The commonest words make up this share of a text, and carry little of its meaning.
_FUNCTION_SHARE = 0.42


def tokens(text: str) -> list[regex.Match]:
    return list(_TOKEN.finditer(text))


def words(text: str) -> list[regex.Match]:
    """Leaves out punctuation and placeholders."""
    return [word for word in _WORD.finditer(text) if word[1]]


def names(text: str) -> list[regex.Match]:
    """Returns the runs of capitalised words within a sentence. In German, those are any nouns."""
    return list(_NAME.finditer(text))


def replaced(text: str, span: tuple[int, int], new: str) -> str:
    """A capital at the start of what is replaced carries over, and no double space is left."""
    start, end = span
    before, after = text[:start], text[end:]
    if not new:
        after = after.lstrip(" ,，、") if not before or before.endswith((" ", "，", "、")) else after
        before = before.rstrip(" ") if not after[:1].isalnum() and after[:1] in ".;:!?)" else before
        return before + (_capitalised(after) if not before and text[:1].isupper() else after)
    return before + (_capitalised(new) if text[start:end][:1].isupper() else new) + after


def swapped(text: str, first: tuple[int, int], second: tuple[int, int]) -> str:
    (a, b), (c, d) = first, second
    return text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:]


def joined(first: str, second: str) -> str:
    unspaced = regex.match(rf"[{UNSPACED}。！？，]", first[-1:])
    return first + second if unspaced else f"{first} {second}"


def occurrences(rows: Sequence[Iterable[str]]) -> tuple[list[str], scipy.sparse.csr_array]:
    """Returns the vocabulary of some rows of words, and whether each row holds each word."""
    vocabulary = sorted({word for row in rows for word in row})
    numbers = {word: number for number, word in enumerate(vocabulary)}
    cells = np.array([(i, numbers[word]) for i, row in enumerate(rows) for word in set(row)]).reshape(-1, 2)
    return vocabulary, scipy.sparse.csr_array((np.ones(len(cells)), cells.T), (len(rows), len(vocabulary)))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


class Language:
    """What some texts of one language show of its words."""

    def __init__(self, texts: Iterable[str], is_english: bool) -> None:
        self.is_english = is_english
        self.texts = list(dict.fromkeys(texts))
        self.names = [name[0] for text in self.texts for name in names(text)]
        split = [[word[0] for word in words(text)] for text in self.texts]
        self.counts = collections.Counter(word.lower() for text in split for word in text)
        common = self.counts.most_common(120)
        totals = itertools.accumulate(count for _, count in common)
        most = _FUNCTION_SHARE * self.counts.total()
        self.function_words = [word for (word, _), total in zip(common, totals, strict=True) if total < most]
        self._function = set(self.function_words)
        self._after: dict[str, dict[str, None]] = collections.defaultdict(dict)
        self._before: dict[str, set[str]] = collections.defaultdict(set)
        self._by_ending: dict[str, list[str]] = collections.defaultdict(list)
        for text in split:
            for previous, word, following in zip(["", *text], text, [*text[1:], ""], strict=False):
                if self.is_content(word):
                    self._after[previous][word] = None
                    self._before[following].add(word)
                    self._by_ending[_shape(word)].append(word)

    def is_content(self, word: str) -> bool:
        return len(word.encode()) > 3 and word.lower() not in self._function and not word[0].isdigit()

    def content(self, found: Sequence[regex.Match]) -> list[int]:
        return [i for i, word in enumerate(found) if self.is_content(word[0])]

    def between(self, previous: str, following: str) -> list[str]:
        """Returns content words that were seen after the one and before the other."""
        before = self._before.get(following, ())
        return [word for word in self._after.get(previous, ()) if word in before]

    def other_forms(self, word: str) -> list[str]:
        """Returns the words that differ from it only in a short ending."""
        lower = word.lower()
        return [other for stem in _stems(lower) for other in self._by_stem.get(stem, ()) if other != lower]

    @functools.cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found = collections.defaultdict(list)
        for word in self.counts:
            for stem in _stems(word):
                found[stem].append(word)
        return found

    def like(self, word: str, rng: random.Random) -> str:
        """Returns a word with the same capital and ending, which is often of the same part of speech."""
        return rng.choice(self._by_ending.get(_shape(word)) or [word])


def _stems(word: str) -> list[str]:
    return [word[:end] for end in range(max(len(word) - 2, 4), len(word) + 1)] if word.isalpha() else []


def _shape(word: str) -> str:
    ending = word[-2:] if len(word) > 4 else regex.sub(r"\p{Han}+", "字", word)[-1]
    return ending + str(word[0].isupper())
