"""A word that the language's dictionary lacks, and that is no name or term of the project's."""

import collections
import functools
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import regex

from corpora import languages
from corpora.checks import dictionaries
from corpora.checks.terms import Terms
from corpora.checks.variants import variants
from corpora.checks.vocabulary import Vocabulary
from corpora.segments import Catalogue, Segment
from corpora.syntaxes.prose import prose

# A part of a path, of an identifier or of a word with a hyphen is not looked up.
_NOT_AFTER, _NOT_BEFORE = r"[\w/\\@#.$%=<'’-]", r"[\w/\\@=>-]|\.\w"
_LETTERS = r"\p{L}[\p{L}\p{M}\u200c]*+"
_WORD = regex.compile(rf"(?<!{_NOT_AFTER}){_LETTERS}(?:['’·]{_LETTERS})*+(?!{_NOT_BEFORE})")
_MNEMONIC = re.compile(r"&(?=\w)")
# A dictionary that doubts more strings than this is too small for the project, or of another dialect.
_MOST_DOUBTED = 0.02
_DOUBTED_BY_CHANCE = 4
_MOST_OF_A_STRING = 5

Placed = tuple[Path, Segment]


def faults(catalogues: Sequence[Catalogue], terms: Terms) -> Iterator[tuple[Path, Segment, str]]:
    by_language = collections.defaultdict(list)
    for path, segments, *_ in catalogues:
        for segment in segments:
            by_language[segment.details.language].append((path, segment))
    sources = {segment.source for placed in by_language.values() for _, segment in placed}
    borrowed = set(regex.findall(r"\p{L}+", " ".join([*sources, *terms.kept]).lower()))
    for language, placed in by_language.items():
        is_translated = languages.base(language) != languages.base(
            placed[0][1].details.source_language or "en"
        )
        if language and is_translated and (file := dictionaries.find(language, terms.dictionaries)):
            knows = functools.cache(dictionaries.speller(file))
            yield from _of_one_language(placed, knows, borrowed)


def _of_one_language(
    placed: Sequence[Placed], knows: Callable[[str], bool], borrowed: set[str]
) -> Iterator[tuple[Path, Segment, str]]:
    """Where the dictionary fits badly, only a word that is one slip from a right one is reported."""
    words = [_words(segment) for _, segment in placed]
    vocabulary = Vocabulary(words, knows, borrowed)
    doubted = [
        (place, own) for place, every in zip(placed, words, strict=True) if (own := vocabulary.doubted(every))
    ]
    fits = len(doubted) <= _DOUBTED_BY_CHANCE + _MOST_DOUBTED * len(placed)
    for (path, segment), own in doubted:
        # So many are a string in another language, which has its own rule.
        for word in own if len(own) <= _MOST_OF_A_STRING else ():
            if fits or vocabulary.is_a_slip_away(word):
                yield path, segment, f'"{word}" is not in the dictionary'


def _words(segment: Segment) -> tuple[str, ...]:
    texts = (
        prose(_MNEMONIC.sub("", one.translation), one.details.formats) for one in variants(segment).segments
    )
    return tuple(dict.fromkeys(word for text in texts for word in _WORD.findall(text)))
