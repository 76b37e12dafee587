"""Qt's `QString::arg`, and the count of `tr`."""

import re

from corpora.syntaxes.grammar import Code, Grammar, code_at

_CODE = re.compile(r"%L?([1-9][0-9]?|n)")
_PERCENTAGE = re.compile(r"\d ?%")


def codes(text: str, _source: str = "") -> list[Code]:
    return [code_at(found, f"qt {found[1]}") for found in _CODE.finditer(text)]


def _is_formatted(source: str) -> bool:
    """Turkish writes a percentage as %20, which is safe where the program has no arguments to give."""
    return bool(_CODE.search(source)) or not _PERCENTAGE.search(source)


GRAMMAR = Grammar(codes, settles="%", applies=_is_formatted, counts=("qt n",))
