"""An end of a sentence that changed, such as a question that became a statement."""

import re
from collections.abc import Iterator

from corpora import languages
from corpora.segments import Segment

_QUESTION, _STOP, _COLON, _ELLIPSIS = "question", "stop", "colon", "ellipsis"
# Many languages exclaim less than English does, so that mark counts as a full stop.
_MARKS = {
    **dict.fromkeys("?？؟⁇፧\u037e", _QUESTION),
    **dict.fromkeys(".。．｡।॥۔።։។။෴།᱾꯫!！", _STOP),
    **dict.fromkeys(":：៖፦", _COLON),
    **dict.fromkeys("…⋯", _ELLIPSIS),
}
# A language's own use of a mark.
_HABITS = {"el": {";": _QUESTION}, "hy": {":": _STOP, "՝": _COLON, ".": _COLON}, "bn": {"|": _STOP}}
# These end a sentence without a mark.
_UNMARKED = frozenset({"th", "lo", "bo", "dz", "jbo", "tok"})
# A particle, or a mark within the sentence, asks the question.
_ASKING = re.compile(r"[かの吗嗎呢까요][。.]?$|՞|လား|လဲ")
_CLOSING = " \t\r\n\xa0\u200e\u200f\u202c\u2069\"'”“’»«」』)）]*_"
_LEAST_WORDS = 4


def faults(segment: Segment) -> Iterator[str]:
    if segment.source[-1:] == segment.translation[-1:]:
        return
    language = languages.base(segment.details.language)
    source, translation = segment.source.rstrip(_CLOSING), _without_mnemonic(segment.translation)
    theirs, ours = _end(source, languages.base(segment.details.source_language)), _end(translation, language)
    if theirs == ours or language in _UNMARKED or (theirs == _QUESTION and _ASKING.search(translation)):
        return
    # A placeholder or a tag at either end says nothing of the sentence's own end.
    if (not theirs and not source[-1:].isalpha()) or (not ours and translation[-1:] in ">}"):
        return
    if {theirs, ours} == {_STOP, ""} and not _is_sentence(source, source if theirs else translation):
        return
    # Where the text runs from right to left, translators often type its last mark first.
    if not ours and translation[:1] in _MARKS:
        return
    lost = "…" if theirs == _ELLIPSIS else source[-1:]
    added = "…" if ours == _ELLIPSIS else translation[-1:]
    if theirs and ours:
        yield f'"{lost}" at the end became "{added}"'
    elif theirs:
        yield f'"{lost}" at the end is missing'
    elif ours != _COLON:
        yield f'"{added}" at the end was added'


def _without_mnemonic(text: str) -> str:
    return re.sub(r"\s?[(（][&_]\w[)）]", "", text).rstrip(_CLOSING)


def _end(text: str, language: str) -> str:
    if text.endswith(("..", "。。", "・・")):
        return _ELLIPSIS
    return _HABITS.get(language, {}).get(text[-1:]) or _MARKS.get(text[-1:], "")


def _is_sentence(source: str, stopped: str) -> bool:
    """A label needs no full stop, and a short last word with one may be an abbreviation."""
    return len(source.split()) >= _LEAST_WORDS and len(stopped.split()[-1]) > 5
