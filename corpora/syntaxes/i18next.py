"""i18next's interpolation and nesting, with their default signs."""

import re
from collections.abc import Iterator

from corpora.syntaxes.grammar import Code, Doubt, Grammar, Role, code_at

_VALUE = re.compile(r"\{\{-?(?P<name>[^,}\n]{1,200}+)(?P<formats>,[^}\n]{0,200}+)?\}\}")
_NESTING = re.compile(r"\$t\((?P<key>[^(),]{0,200}+)(?P<options>,[^()]{0,400}+)?\)")
_OPEN_NESTING = re.compile(r"\$t\([^()]*+\Z")
_FORMAT = re.compile(r",\s*([^,(\s]+)(?:\([^()]*\))?")
_BUILT_IN = {"number", "currency", "datetime", "relativetime", "list"}


def _codes(text: str, _source: str) -> list[Code]:
    values = [code_at(found, found["name"].strip()) for found in _VALUE.finditer(text)]
    nested = _NESTING.finditer(text)
    return values + [code_at(found, f"$t {found['key'].strip()}", role=Role.REFERENCE) for found in nested]


def _formats(text: str) -> dict[str, str]:
    """Maps the name of each format to a placeholder that has it."""
    values = _VALUE.finditer(text)
    return {name.lower(): found[0] for found in values for name in _FORMAT.findall(found["formats"] or "")}


def _faults(text: str, source: str) -> Iterator[str]:
    known = _BUILT_IN | _formats(source).keys()
    for name, code in _formats(text).items():
        if name not in known:
            yield f"{code} has a format that the source does not; formats are not translated"
    if _OPEN_NESTING.search(text) and not _OPEN_NESTING.search(source):
        yield "$t( is not closed, and is shown as it stands"
    lost = _unescaped(source) - _unescaped(text)
    for found in _VALUE.finditer(text):
        if found["name"].strip() in lost:
            yield Doubt(f"{found[0]} has lost its -, so its value may be shown escaped")


def _unescaped(text: str) -> set[str]:
    return {found["name"].strip() for found in _VALUE.finditer(text) if found[0].startswith("{{-")}


GRAMMAR = Grammar(_codes, faults=_faults, counts=("count",))
