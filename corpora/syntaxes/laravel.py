"""Laravel's `:name`, which may also be written `:Name` and `:NAME`."""

import re
from collections.abc import Iterator

from corpora.syntaxes import bars
from corpora.syntaxes.grammar import Code, Grammar, code_at

_IN_A_SOURCE = re.compile(r"(?<![\w:]):([A-Za-z]\w++)", re.ASCII)
_ANY = re.compile(r":([A-Za-z]\w*)", re.ASCII)
_COUNTS = (":count",)


def named(text: str, source: str, in_a_source: re.Pattern[str] = _IN_A_SOURCE) -> list[Code]:
    """Laravel replaces the source's names wherever they stand, even at the start of a longer word."""
    given = set(in_a_source.findall(source))
    names = {name.lower() for name in given}
    spellings = given | {spelled for name in names for spelled in (name, name.capitalize(), name.upper())}
    lengths = sorted({len(name) for name in names}, reverse=True)
    known, unknown = [], []
    for found in _ANY.finditer(text):
        starts = (found[1][:length] for length in lengths)
        if name := next((start for start in starts if start in spellings), ""):
            known.append(Code(f":{name}", found.start(), f":{name.lower()}"))
        elif in_a_source.match(text, found.start()):
            unknown.append(code_at(found, found[0]))
    # Another name matters in the place of a lost one. Otherwise it is prose, or one that the program gives.
    return known + unknown if len({code.key for code in known}) < len(names) else known


def _codes(text: str, source: str) -> list[Code]:
    return named(text, source) + bars.with_intervals(text, source)


def _faults(text: str, source: str) -> Iterator[str]:
    return bars.faults(text, _codes(text, source), _codes(source, source), _COUNTS)


GRAMMAR = Grammar(_codes, settles=":", signs=":|", faults=_faults, counts=_COUNTS)
