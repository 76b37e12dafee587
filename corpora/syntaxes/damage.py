"""Finds what is left of a placeholder that a translator, or a machine, has damaged."""

import functools
import re

from corpora.syntaxes.grammar import Code

_LOOKALIKES = {
    "%": "%％٪",
    "$": "$＄",
    "{": "{｛",
    "}": "}｝",
    "(": "(（",
    ")": ")）",
    ":": ":：",
    "@": "@＠",
}
_GAP = r"[\s\u200b-\u200f]{0,2}"
_LONGEST = 60


def remains(lost: Code, text: str) -> re.Match[str] | None:
    """Finds the code in a text that lacks it: split by spaces, in full-width signs, or with its % behind."""
    return _pattern(lost.text).search(text) if len(lost.text) <= _LONGEST else None


@functools.lru_cache(512)
def _pattern(code: str) -> re.Pattern[str]:
    signs = [f"[{re.escape(_LOOKALIKES.get(sign, sign))}]" for sign in code if sign != " "]
    spellings = [_GAP.join(signs) + ("(?![0-9A-Za-z])" if code[-1].isalnum() else "")]
    if len(code) == 2 and code[0] == "%":
        spellings.append(f"(?<![0-9A-Za-z]){signs[1]}{signs[0]}")
    if name := re.fullmatch(r"%?\{+ *(\w+) *\}+", code):
        spellings.append(rf"(?:% ?)?\{{\{{? ?{name[1]}\b(?: ?[}})\]]+)?|\b{name[1]} ?\}}+")
    return re.compile("|".join(spellings))
