"""Judges what a tool shows, without any of the product's grammars."""

import collections
import re

from benchmarks.platforms.tool import VALUE, Case, Verdict

_WORD = re.compile(r"[^\W\d_]+|'")
_LIKE_CODE = re.compile(r"[{｛]\s*\w+\s*[}｝,]|[%％]\s?\d+\s?[$＄]|%[-.\d]*l?[sd@]|\$t\(|@:")


def is_as_typed(code: re.Pattern[str], case: Case, verdict: Verdict) -> bool:
    """It must show the source's values, the typed words and apostrophes, and no remains of a placeholder."""
    if set(VALUE.findall(verdict.shown)) != set(VALUE.findall(verdict.source_shown)):
        return False
    shown = VALUE.sub(" ", verdict.shown)
    if _LIKE_CODE.search(shown) and not _LIKE_CODE.search(verdict.source_shown):
        return False
    typed = collections.Counter(_WORD.findall(code.sub(" ", _unquoted(case.translation))))
    return all(shown.count(word) >= times for word, times in typed.items())


def _unquoted(text: str) -> str:
    """Whoever types `''` or `'{'` means an apostrophe or a brace."""
    return re.sub(r"'([{}])'|'(')", lambda found: found[1] or found[2], text)
