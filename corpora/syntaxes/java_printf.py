"""Java's `String.format`."""

import itertools
import re
from collections.abc import Iterator

from corpora.syntaxes import printf
from corpora.syntaxes.grammar import INTEGER, Broken, Code, Grammar, syntax_at

_DIRECTIVE = re.compile(
    r"%(?:(?P<number>\d{1,9})\$)?(?P<flags>[-#+ 0,(<]*+)(?P<width>\d{1,9})?(?P<precision>\.\d{1,9})?"
    r"(?P<conversion>[tT][HIklMSLNpzZsQBbhAaCYyjmdeRTrDFc]|[a-zA-Z%])|%",
    re.ASCII,
)
# Conversions, their type, the flags that they allow, and whether they take a precision. Java allows a
# space too, but there it is a percent sign that has swallowed the next word's first letter.
_CONVERSIONS = (
    ("s", "text", "-<", True),
    ("S", "capitals", "-<", True),
    ("bB", "boolean", "-<", True),
    ("hH", "hash", "-<", True),
    ("cC", "character", "-<", False),
    ("d", INTEGER, "-+0,(<", False),
    ("oxX", "digits", "-#0<", False),
    ("f", "float", "-#+0,(<", True),
    ("eE", "float", "-#+0(<", True),
    ("gG", "float", "-+0,(<", True),
    ("aA", "hexadecimal float", "-#+0<", True),
)
_DECIMAL_COMMA = re.compile(r"%(?:\d\$)?,\df")
_WITH_A_WIDTH = re.compile(r"%([1-9])([sd])")
_BY_LETTER = {letter: row for row in _CONVERSIONS for letter in row[0]}
_DATE = ("tT", "date", "-<", False)


def _codes(text: str, _source: str) -> list[Code]:
    codes, places, key = [], itertools.count(1), ""
    for directive in _DIRECTIVE.finditer(text):
        if directive[0] in ("%%", "%n"):
            codes.append(syntax_at(directive))
            continue
        kind = _kind(directive)
        repeats = "<" in (directive["flags"] or "")
        if not kind or (repeats and not key):
            raise Broken(printf.invalid(text, directive.start()))
        by_order = not repeats and not directive["number"]
        if not repeats:
            key = f"%{next(places) if by_order else int(directive['number'])}"
        codes.append(Code(directive[0], directive.start(), key, kind, by_order=by_order))
    return codes


def _kind(directive: re.Match[str]) -> str:
    """Returns the type that a directive takes, or nothing if Java throws."""
    conversion, flags = directive["conversion"] or "", directive["flags"]
    rules = _DATE if len(conversion) == 2 else _BY_LETTER.get(conversion)
    if not rules:
        return ""
    _, kind, allowed, takes_precision = rules
    padding = set(flags) & set("-0")
    if not set(flags) <= set(allowed) or len(set(flags)) < len(flags):
        return ""
    if len(padding) > 1 or (padding and not directive["width"]):
        return ""
    return "" if directive["precision"] and not takes_precision else kind


def _faults(text: str, source: str) -> Iterator[str]:
    yield from _decimal_commas(text, source)
    if "$" in source and "$" not in text:
        yield from _numbers_as_widths(text, source)


def _numbers_as_widths(text: str, source: str) -> Iterator[str]:
    """Finds `%2s … %1s` for `%2$s … %1$s`, which Java fills in the order in which they stand."""
    found = _WITH_A_WIDTH.findall(text)
    if all(f"%{number}${letter}" in source for number, letter in found):
        numbers = [number for number, _ in found]
        if numbers != sorted(numbers):
            yield "the arguments have lost their $, and so change places; write them as in %1$s"


def _decimal_commas(text: str, source: str) -> Iterator[str]:
    """Finds the point of `%.1f` translated to a decimal comma, which Java takes for a flag and a width."""
    for found in _DECIMAL_COMMA.finditer(text):
        if found[0] not in source and found[0].replace(",", ".") in source:
            yield f"{found[0]} shows six decimals; write {found[0].replace(',', '.')} in every language"


def _is_formatted(source: str) -> bool:
    """A program formats a string only if it has arguments to give, so "50% off" is safe elsewhere."""
    return "%%" in source or bool(printf.guessed(source))


GRAMMAR = Grammar(_codes, settles="%", faults=_faults)
WHERE_FORMATTED = GRAMMAR._replace(applies=_is_formatted)
