"""A word that stands twice in a row."""

from collections.abc import Iterator

import regex

from corpora import languages
from corpora.segments import Segment

_TWICE = regex.compile(r"(?i)(?<![\w'’%$<{/.-])(\p{L}[\p{L}\p{M}]++) \1(?![\w'’>}=-])")
# These make plurals, adverbs or emphasis by repeating a word, or write each syllable as a word.
_REPEATING = (
    "am as az bn ckb co fa fil gu ha hi id ig jv kk km kn ko ku ml mr ms my ne oc or pa si so su sw ta te "
    "th tr ug ur uz vi yo zh"
)
# Where one clause ends and the next begins with the same word, or a pronoun meets its reflexive.
_GRAMMAR = {
    "af": "nie is het",
    "da": "det de den at for er har",
    "de": "sie die der das den dem",
    "en": "that had",
    "es": "como para",
    "fr": "nous vous en",
    "fy": "it dat jo",
    "it": "passo poco",
    "nb": "det de den for er har",
    "nds": "dat de",
    "nl": "dat die je het is in op aan voor uit zijn",
    "pt": "se como",
    "ro": "mai",
    "sq": "të e i",
    "sv": "det de den för om är",
}


def faults(segment: Segment) -> Iterator[str]:
    if not (twice := _TWICE.search(segment.translation)):
        return
    language = languages.base(segment.details.language)
    is_grammar = language in _REPEATING.split() or twice[1].lower() in _GRAMMAR.get(language, "").split()
    if not is_grammar and not _TWICE.search(segment.source):
        yield f'"{twice[1]}" stands twice'
