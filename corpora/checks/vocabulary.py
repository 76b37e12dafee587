"""The words of one language of a project, and which of them look like slips."""

import collections
import functools
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence

from rapidfuzz import process
from rapidfuzz.distance import OSA

_SHORTEST = 3
# A word, or a stem with any ending, that this many strings have is a term of the project's.
_OFTEN = 3
_LONGEST_ENDING, _SHORTEST_STEM = 3, 5
_SHORTEST_PART = 4
_AFFIXES = (2, 3)
_LONGEST = 40


class Vocabulary:
    def __init__(
        self, strings: Iterable[Sequence[str]], knows: Callable[[str], bool], borrowed: set[str]
    ) -> None:
        """`strings` has the words of each string, and `borrowed` those of the sources, in small letters."""
        self._knows, self._borrowed = knows, borrowed
        distinct = set(map(tuple, strings))
        self._counts = collections.Counter(low for own in distinct for low in {word.lower() for word in own})
        self._unknown = {
            word for own in distinct for word in own if self._may_be_a_slip(word) and not knows(word)
        }
        self._unknown_stems = collections.Counter[str]()
        for word in {word.lower() for word in self._unknown}:
            self._unknown_stems.update(dict.fromkeys(_stems(word), self._counts[word]))

    def doubted(self, words: Sequence[str]) -> list[str]:
        """Returns those of a string's words that are neither in the dictionary nor explained otherwise."""
        return [word for word in words if word in self._unknown and not self._is_explained(word)]

    def is_a_slip_away(self, word: str) -> bool:
        """Whether a right word differs by an accent, or one of the project's by an inner letter."""
        return any(map(self._knows, self._with_other_accents(word))) or self._has_a_neighbour(word.lower())

    def _has_a_neighbour(self, word: str) -> bool:
        near = process.extract(word, self._words, scorer=OSA.distance, score_cutoff=1, limit=None)
        others = (other for other, _, _ in near if not word.startswith(other) and other[:-1] != word[:-1])
        return len(word) > _SHORTEST and any(map(self._is_a_word, others))

    def _may_be_a_slip(self, word: str) -> bool:
        """A word with a capital within it is a name or an abbreviation."""
        low = word.lower()
        return _SHORTEST <= len(word) <= _LONGEST and word[1:] == low[1:] and low not in self._borrowed

    def _is_explained(self, word: str) -> bool:
        low = word.lower()
        if self._counts[low] >= _OFTEN:
            return True
        if any(stem in self._borrowed or self._unknown_stems[stem] >= _OFTEN for stem in _stems(low)):
            return True
        if len(parts := re.split("['’]", low)) > 1 and self._is_a_word(max(parts, key=len)):
            return True
        return self._is_a_compound(low) or (self._is_derived(low) and not self._has_a_neighbour(low))

    def _is_derived(self, word: str) -> bool:
        """A right word with a prefix or an ending of a few letters. One letter more would be a slip."""
        rests = (rest for size in _AFFIXES for rest in (word[size:], word[:-size]))
        return any(len(rest) > _SHORTEST_STEM and self._is_a_word(rest) for rest in rests)

    def _is_a_compound(self, word: str) -> bool:
        """No dictionary has every compound. Its first part may end in a joining letter."""
        for at in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
            heads = {word[:at], word[:at].removesuffix("s")}
            if self._is_a_word(word[at:]) and any(map(self._is_a_word, heads)):
                return True
        return False

    def _is_a_word(self, part: str) -> bool:
        return part in self._borrowed or self._knows(part) or self._knows(part.capitalize())

    def _with_other_accents(self, word: str) -> Iterator[str]:
        for at, letter in enumerate(word):
            bare = _bare(letter.lower())
            for other in {bare, *self._accented[bare]} - {letter.lower()}:
                yield word[:at] + (other.upper() if letter.isupper() else other) + word[at + 1 :]

    @functools.cached_property
    def _words(self) -> list[str]:
        return sorted(self._counts)

    @functools.cached_property
    def _accented(self) -> dict[str, set[str]]:
        """Maps a letter to its forms in this language."""
        forms = collections.defaultdict(set)
        for letter in set("".join(self._counts)):
            forms[_bare(letter)].add(letter)
        return forms


def _stems(word: str) -> list[str]:
    return [word[:size] for size in range(max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM), len(word) + 1)]


def _bare(letter: str) -> str:
    """A syllable of Korean decomposes too, but into letters and not into accents."""
    parts = unicodedata.normalize("NFD", letter)
    return parts[0] if all(map(unicodedata.combining, parts[1:])) else letter
