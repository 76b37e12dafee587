"""Symfony's `%name%`, and its plural forms."""

import re
from collections.abc import Iterator

from corpora.syntaxes import bars
from corpora.syntaxes.grammar import Code, Grammar, code_at

# An address spells other scripts as %D0%9E.
NOT_OF_AN_ADDRESS = r"(?![0-9A-F]{2}[\w.-]*%[0-9A-F]{2}(?![a-z]))"
_CODE = re.compile(rf"%{NOT_OF_AN_ADDRESS}([A-Za-z_][\w.-]*)%", re.ASCII)
_COUNTS = ("%count%",)


def _codes(text: str, source: str) -> list[Code]:
    return [code_at(found, found[0]) for found in _CODE.finditer(text)] + bars.with_intervals(text, source)


def _faults(text: str, source: str) -> Iterator[str]:
    return bars.faults(text, _codes(text, source), _codes(source, source), _COUNTS)


GRAMMAR = Grammar(_codes, signs="|", faults=_faults, counts=_COUNTS)
