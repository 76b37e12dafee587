"""Java's `MessageFormat`."""

import math
import re
from collections.abc import Iterator

from configs.limits import MAX_NESTING
from corpora.syntaxes.grammar import Broken, Code, Doubt, Grammar, Role, excerpt

_ARGUMENT = re.compile(r"\{\d+[,}]")
_QUOTATION = r"''|'(?:''|[^'])*+'?"
_TOP = re.compile(rf"{_QUOTATION}|\{{")
_INSIDE = re.compile(r"'[^']*+'?|[{}]")
_OPTION = re.compile(r"(?:'[^']*+'?|[^|'])++")
_LIMIT = re.compile(r"\s*(-?(?:\d+\.?\d*|\.\d+|∞))\s*([#<≤])")
_DATE_STYLES = ("", "short", "medium", "long", "full")
_DATE_PATTERN = re.compile(r"(?:'[^']*+'|[GyMdkHmsSEDFwWahKzZYuXL]|[^A-Za-z'])++")
_NUMBER_STYLES = ("", "integer", "currency", "percent")
_ONE_NUMBER = r"[^#0.,;']*+(?=[,.]?[#0])(?:,?#)*+(?:,?0)*+(?:\.0*+#*+)?(?:E0+)?[^#0.,;']*+"
_NUMBER_PATTERN = re.compile(rf"{_ONE_NUMBER}(?:;{_ONE_NUMBER})?")


def _parts(text: str) -> Iterator[tuple[int, str]]:
    """Yields the quotations and the outermost braces, each after its place."""
    at = 0
    while found := _TOP.search(text, at):
        at = _closing(text, found.start()) if found[0] == "{" else found.end()
        yield found.start(), text[found.start() : at]


def _closing(text: str, start: int) -> int:
    depth = 0
    for sign in _INSIDE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(sign[0], 0)
        if depth > MAX_NESTING:
            raise Broken(f"choices are nested past the limit of {MAX_NESTING}")
        if not depth:
            return sign.end()
    raise Broken(f"{excerpt(text, start)} is not closed; write '{{' for a brace")


def _codes(text: str, _source: str = "", offset: int = 0) -> list[Code]:
    codes = []
    for start, part in _parts(text):
        if part[0] == "{":
            codes += _argument(part, offset + start)
    return codes


def _argument(text: str, start: int) -> list[Code]:
    number, _, rest = text[1:-1].partition(",")
    kind, _, style = rest.partition(",")
    kind, keyword = kind.strip(" ").lower(), style.strip(" ").lower()
    if not (number.isdecimal() and len(number) < 5):
        raise Broken(f"{excerpt(text, 0)} is no valid placeholder; MessageFormat takes a bare number")
    key = str(int(number))
    if kind == "choice":
        return _choice(text, start, key, len(text) - len(style) - 1)
    if kind in ("date", "time"):
        is_valid = keyword in _DATE_STYLES or _DATE_PATTERN.fullmatch(style)
    elif kind == "number":
        is_valid = keyword in _NUMBER_STYLES or _NUMBER_PATTERN.fullmatch(re.sub("'[^']*'", "", style))
    elif kind:
        raise Broken(f"{kind} in {excerpt(text, 0)} is no type of argument; types are not translated")
    else:
        is_valid = True
    if not is_valid:
        raise Broken(f"{style.strip()} in {excerpt(text, 0)} is no style of a {kind}")
    return [Code(text, start, key)]


def _choice(text: str, start: int, key: str, first: int) -> list[Code]:
    """The options begin at `first`. One that has a brace is read as a message again."""
    shown = f"{{{key},choice,…}}"
    codes, last = [Code(text[:first], start, key)], (-math.inf, False)
    options = list(_OPTION.finditer(text, first, len(text) - 1))
    for number, option in enumerate(options):
        if not (limit := _LIMIT.match(option[0])):
            raise Broken(f"“{option[0][:12]}” in {shown} does not start with a limit, such as 1#")
        bound = float(limit[1].replace("∞", "inf")), limit[2] == "<"
        if number and bound <= last:
            raise Broken(f"the limits of {shown} do not rise")
        last, at = bound, option.start() + limit.end()
        codes.append(Code(text[option.start() - 1 : at], start + option.start() - 1, role=Role.SYNTAX))
        branch = option[0][limit.end() :]
        if "'" in re.sub("''|'[#<≤|{}]+'", "", branch):
            raise Broken(f"' in a text of {shown} starts a quotation; write ’")
        if sign := re.search("[#<≤]", re.sub("'[^']*'", "", branch)):
            raise Broken(f"{sign[0]} in a text of {shown} starts another limit; write '{sign[0]}'")
        codes += _codes(branch, offset=start + at)
    if not options:
        raise Broken(f"{shown} has no texts")
    return [*codes, Code("}", start + len(text) - 1, role=Role.SYNTAX)]


def _lone_quotations(text: str) -> list[str]:
    """Returns the quotations that are not there to show a brace."""
    quotations = (part for _, part in _parts(text) if part[0] == "'" and part != "''")
    return [part for part in quotations if _ARGUMENT.search(part) or not re.fullmatch("'.*[{}].*'", part)]


def _dates(text: str) -> set[str]:
    return set(re.findall(r"(?i)\{(\d+), *(?:date|time) *[,}]", text))


def _faults(text: str, source: str) -> Iterator[str]:
    if "'" in text and (quotations := _lone_quotations(text)):
        if hidden := re.search(r"\{\d+[^{}]*\}", "".join(quotations)):
            fault = f"{hidden[0]} is shown as it stands, since an apostrophe comes before it; write ''"
        else:
            fault = "' is dropped by MessageFormat; write '' or ’"
        # A project whose source has such apostrophes may double them itself.
        yield Doubt(fault) if _lone_quotations(source) and not hidden else fault
    for number in sorted(_dates(text) - _dates(source)):
        yield f"{{{number}}} is no date in the source"


def _is_formatted(source: str) -> bool:
    """A program formats a message only if it has arguments. One that quotes them has its own formatter."""
    return bool(_ARGUMENT.search(source)) and not any(map(_ARGUMENT.search, _lone_quotations(source)))


GRAMMAR = Grammar(_codes, settles="{", signs="'", applies=_is_formatted, faults=_faults)
