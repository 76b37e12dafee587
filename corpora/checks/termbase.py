"""A glossary's terms, and how they are found in a text whose words have endings."""

import collections
import functools
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from corpora import languages
from corpora.segments import Segment
from corpora.syntaxes.prose import prose
from corpora.text import UNSPACED

_WORD = regex.compile(rf"(?V1)[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+")
# These write compounds or particles as one word, so a term may stand within a word.
_JOINING = {"de", "nl", "af", "sv", "da", "nb", "nn", "is", "fi", "et", "hu", "ko", "ar", "he", "tr"}
_LEAST_WITHIN = 4


class Term(NamedTuple):
    """A forbidden translation with no source is forbidden everywhere. With no language, it is for all."""

    source: str
    translation: str
    language: str = ""
    forbidden: bool = False


class Glossary:
    def __init__(self, terms: Iterable[Term]) -> None:
        self._terms = list(terms)
        self._index = functools.cache(self._indexed)

    def __reduce__(self) -> tuple[type, tuple[list[Term]]]:
        return Glossary, (self._terms,)

    def terms_of(self, segment: Segment) -> list[Term]:
        """Returns those whose source the segment has. Of two that overlap, the longer one counts."""
        details = segment.details
        index = self._index(details.source_language or "en", details.language)
        stems, found, done = (
            _stems(prose(segment.source, details.formats), details.source_language or "en"),
            [],
            0,
        )
        for at in range(len(stems)):
            if at >= done and (
                own := [key for key in index.get(stems[at], ()) if stems[at : at + len(key)] == key]
            ):
                longest = max(own, key=len)
                found += index[stems[at]][longest]
                done = at + len(longest)
        return list(dict.fromkeys([*found, *index.get("", {}).get((), ())]))

    def faults(self, segment: Segment) -> Iterator[str]:
        if not (terms := self.terms_of(segment)):
            return
        language, text = segment.details.language, prose(segment.translation, segment.details.formats)
        required = collections.defaultdict(list)
        for term in terms:
            if not term.forbidden:
                required[term.source.casefold()].append(term)
        allowed = [
            term.translation for own in required.values() for term in own if _has(text, term, language)
        ]
        for term in terms:
            # A forbidden word may be part of the required one.
            within = any(term.translation.casefold() in other.casefold() for other in allowed)
            if term.forbidden and not within and _has(text, term, language, whole_words=True):
                yield f'"{term.translation}" is forbidden' + (f' for "{term.source}"' if term.source else "")
        for own in required.values():
            if not any(term.translation in allowed for term in own):
                choices = " or ".join(f'"{term.translation}"' for term in own)
                yield f'"{own[0].source}" must be translated as {choices}'

    def _indexed(self, source_language: str, language: str) -> dict[str, dict[tuple[str, ...], list[Term]]]:
        index: dict[str, dict[tuple[str, ...], list[Term]]] = collections.defaultdict(dict)
        for term in self._terms:
            if (
                not term.language
                or f"{language}-".startswith(f"{term.language}-")
                or term.language.startswith(f"{language}-")
            ):
                stems = _stems(term.source, source_language)
                index[stems[0] if stems else ""].setdefault(stems, []).append(term)
        return dict(index)


def _has(text: str, term: Term, language: str, whole_words: bool = False) -> bool:
    """An inflected form shares the term's stem, or starts with it."""
    words, wanted = _stems(text, language), _stems(term.translation, language)
    joins = languages.base(language) in _JOINING or not language

    def fits(word: str, stem: str) -> bool:
        if word == stem or whole_words:
            return word == stem
        is_telling = len(stem.encode()) >= _LEAST_WITHIN
        return is_telling and (word.startswith(stem) or (joins and stem in word))

    return any(
        _all_fit(words[at : at + len(wanted)], wanted, fits) for at in range(len(words) - len(wanted) + 1)
    )


def _all_fit(words: Sequence[str], stems: Sequence[str], fits: Callable[[str, str], bool]) -> bool:
    return all(map(fits, words, stems))


def _stems(text: str, language: str) -> tuple[str, ...]:
    words = _WORD.findall(unicodedata.normalize("NFC", text).lower())
    return tuple(map(_stemmer(languages.base(language)), words))


@functools.cache
def _stemmer(language: str) -> Callable[[str], str]:
    """Without a stemmer for the language, a word's final vowel is taken for its ending."""
    import snowballstemmer

    name = "norwegian" if language in ("nb", "nn") else languages.name_of(language).lower()
    if name in snowballstemmer.algorithms():
        return functools.lru_cache(100_000)(snowballstemmer.stemmer(name).stemWord)
    return lambda word: regex.sub(r"(?<=\w{4})[aeiouyáéíýаеиіоуьяю]$", "", word)
