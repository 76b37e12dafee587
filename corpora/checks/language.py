"""A translation in another language than its file's."""

import contextlib
import functools
import re
from collections.abc import Iterator

from corpora import languages
from corpora.segments import Segment
from corpora.syntaxes.prose import prose

_LEAST_LETTERS = 28
# By how much, in log-odds, the other language must be the likelier.
_MARGIN = 22
# A sentence is too short to tell the languages of one group apart.
_ALIKE = (
    "bs hr sr sl, id ms jv su, nb nn da, cs sk, es gl an ext, pt gl, ca oc, af nl, zh wuu yue, ar ary arz, "
    "he hbo, el grc, hi mr ne, kk crh tk uz, xh zu, ku sdh, uz uzs, en pcm, lv ltg"
)
# A command's option or a program's name for something.
_OF_A_PROGRAM = re.compile(r"^-|[=|<>_/]")
_WORD = re.compile(r"[^\s\d.,;:!?()\[\]\"'“”„«»]+")


def faults(segment: Segment) -> Iterator[str]:
    """Two detectors must agree. The first is quick to start and to run, and the second is the surer."""
    if not segment.details.language or len(segment.translation.encode()) < _LEAST_LETTERS:
        return
    wanted = languages.base(segment.details.language)
    if _may_be(_first_opinion(segment.translation), wanted):
        return
    # Names and terms that stand in the source say nothing of the translation's language.
    copied = set(_WORD.findall(segment.source.lower()))
    own = _WORD.findall(prose(segment.translation, segment.details.formats))
    words = [word for word in own if word.lower() not in copied and not _OF_A_PROGRAM.search(word)]
    text = " ".join(word for word in words if word.isprintable())
    # One character of Chinese, Japanese or Korean tells as much as several letters.
    if sum(map(len, words)) + 2 * len(re.findall("[\u3040-\ud7af]", text)) < _LEAST_LETTERS:
        return
    first = _first_opinion(text)
    if not first or _may_be(first, wanted) or not _may_be(other := _second_opinion(text, wanted), first):
        return
    # The detectors know a language in its usual script alone.
    is_of_the_source = other == languages.base(segment.details.source_language or "en")
    if is_of_the_source or languages.script(segment.details.language) == languages.script(wanted):
        yield f"is {languages.name_of(other)}, not {languages.name_of(wanted)}"


@functools.cache
def _may_be(found: str, wanted: str) -> bool:
    return found == wanted or any({found, wanted} <= set(group.split()) for group in _ALIKE.split(","))


def _first_opinion(text: str) -> str:
    import pycld2

    with contextlib.suppress(pycld2.error):
        is_sure, _, found = pycld2.detect(text, isPlainText=True)
        return languages.base(found[0][1]) if is_sure else ""
    return ""


def _second_opinion(text: str, wanted: str) -> str:
    import py3langid

    ranked = [(languages.base(code), score) for code, score in py3langid.rank(text)]
    if wanted not in dict(ranked):
        return ""
    (best, score), own = ranked[0], max(score for code, score in ranked if _may_be(code, wanted))
    return best if score - own > _MARGIN and best != "zxx" else ""
