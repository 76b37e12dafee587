"""A sentence that was copied and not translated."""

import collections
import re
from collections.abc import Callable, Iterator

from corpora import languages
from corpora.checks.terms import Terms
from corpora.segments import Catalogue, Segment
from corpora.syntaxes.prose import prose

# A command with its options, or a notice of copyright.
_MAY_STAY = re.compile(r"^\s*[a-z][\w -]{0,60} (?:\(?\[?--?[a-z]|\[<|<[a-z-]+>(?!\w))|^Copyright\b|©")
_OF_A_TEMPLATE = re.compile(r"<%[^<>]*%>")
_WORD = re.compile(r"[^\W\d_]{2,}")
_WORDS_OF_A_TERM = 3


def faults(segment: Segment, terms: Terms) -> Iterator[str]:
    source, translation, details = segment.source, segment.translation, segment.details
    # Most translations differ from the first letter on.
    if (
        source[:1].isalpha()
        and translation[:1].isalpha()
        and source[0].casefold() != translation[0].casefold()
    ):
        return
    if source.casefold().split() != translation.casefold().split() or _MAY_STAY.search(source):
        return
    text = prose(_OF_A_TEMPLATE.sub(" ", source), details.formats)
    if not _is_prose(text) or not any(map(str.isalpha, terms.without_kept(text))):
        return
    # A file that names only one language is taken to be translated from English.
    if not details.language or languages.base(details.language) != languages.base(
        details.source_language or "en"
    ):
        yield ""


def borrowed(catalogue: Catalogue) -> Callable[[Segment], bool]:
    """A short copy, such as "SMTP server", is excused if real translations keep all its words."""
    kept: dict[str, set[str]] = collections.defaultdict(set)
    for segment in catalogue.segments:
        if segment.source.casefold() != segment.translation.casefold():
            kept[segment.details.language] |= _words(segment.source) & _words(segment.translation)

    def is_excused(segment: Segment) -> bool:
        words = _words(prose(segment.source, segment.details.formats))
        # A translator who changed the capitals has read it.
        was_read = segment.source.strip() != segment.translation.strip()
        return len(words) <= _WORDS_OF_A_TERM and (was_read or words <= kept[segment.details.language])

    return is_excused


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _is_prose(text: str) -> bool:
    """Tells a sentence or a phrase from a name, a number, a path or a single word, which may well stay."""
    tokens = (token.strip("\"'“”„«».,;:!?()[]") for token in text.split())
    words = [
        token for token in tokens if sum(map(str.isalpha, token)) > 1 and not re.search(r"[\d_./\\@=]", token)
    ]
    # A unit, such as "kbps", is no word.
    words = [word for word in words if not word.isascii() or re.search("[aeiouyAEIOUY]", word)]
    if not any(word.islower() or word != word.lower() for word in words):
        # A script with no capitals, and perhaps no spaces.
        size = len(words) if len(words) > 1 else sum(map(len, words)) // 2
        return size >= 4 or bool(words and re.search(r"[.!?。！？।؟]\s*$", text))
    # The "of" of "Bank of England" is part of a name.
    small = [i for i, word in enumerate(words) if word.islower()]
    in_name = all(0 < i < len(words) - 1 and len(words[i]) <= 3 for i in small)
    return len(words) >= 5 or (len(words) > 1 and not in_name)
