"""printf in its dialects: strictly where a file declares one, and with caution where it is a guess."""

import itertools
import re
from collections.abc import Iterator

from corpora.syntaxes.argument import Argument, Broken

_DIRECTIVE = re.compile(
    r"%(?:(?P<number>[1-9]\d*)\$|\((?P<name>[^()]*)\)|<(?P<ruby>[a-z_]\w*)>)?"
    r"(?P<flags>[-+ #0',]*(?:I(?=[diu\d]))?)"
    r"(?P<width>\*(?:\d+\$)?|\d+)?(?:\.(?P<precision>\*(?:\d+\$)?|\d*))?"
    r"(?:(?P<size>hh|ll|[hlLqjzZt])?(?P<conversion>[A-Za-z@%])|<PRI(?P<macro>\w+)>)|%",
    re.ASCII,
)
# Each dialect's conversions, in groups that take the same type.
_C = ("di", "ouxX", "eEfFgGaA", "c", "C", "s", "S", "p", "n", "m")
DIALECTS = {
    "c": _C,
    "objc": (*_C, "@"),
    "python": ("diuoxX", "eEfFgG", "c", "sra"),
    "javascript": ("bdoxX", "f", "c", "s", "j"),
    "php": ("bduoxX", "eEfFgG", "c", "s"),
    "java-printf": ("doxX", "eEfgGaA", "cC", "sSbBhH", "n", "tT"),
    **dict.fromkeys(("perl", "ruby", "lua", "awk", "tcl", "boost"), ("diuoxXbB", "eEfFgGaA", "c", "sqp")),
}
_GUESSED = ("diuxX", "fg", "c", "s@r", "p")
# These take no argument.
_BARE = {"c": "m", "objc": "m", "java-printf": "n"}
_DATE = re.compile(r"%[-_0^]?[AaBbHIjMmYyZ](?![A-Za-z])")


def declared(text: str, dialect: str) -> list[Argument]:
    """Raises `Broken` for what the dialect's own formatter would refuse."""
    found = [
        d
        for d in _DIRECTIVE.finditer(text)
        if d[0] != "%%" and (d["conversion"] or "?") not in _BARE.get(dialect, "")
    ]
    for directive in found:
        if not _is_valid(directive, dialect):
            raise Broken(f"{directive[0].rstrip()} is no valid directive; write %% for a percent sign")
    arguments = list(_arguments(found, DIALECTS[dialect], sized=dialect in ("c", "objc")))
    if len({argument.by_order for argument in arguments}) > 1 and dialect not in ("php", "java-printf"):
        raise Broken("arguments with and without a name or a number are mixed")
    return arguments


def _is_valid(directive: re.Match[str], dialect: str) -> bool:
    flags, size = directive["flags"], directive["size"]
    if not (directive["macro"] or _group(directive, DIALECTS[dialect])):
        return False
    if (directive["name"] is not None and dialect != "python") or (directive["ruby"] and dialect != "ruby"):
        return False
    # In "% auswählen", a directive that lost its letter takes the first one of the next word.
    if " " in flags and "s" in _group(directive, DIALECTS[dialect]):
        return False
    if dialect == "python":
        return not directive["number"] and not set(flags) & set("',I") and size in (None, "h", "l", "L")
    if dialect == "javascript":
        return not size and "*" not in directive[0] and "#" not in flags
    return dialect not in ("c", "objc") or "," not in flags


def guessed(text: str) -> list[Argument]:
    """Passes over what reads as prose, such as `100% free`, `50%-off` and `{n}%ige`."""
    found = [directive for directive in _DIRECTIVE.finditer(text) if _is_likely(directive)]
    return list(_arguments(found, _GUESSED, sized=False))


def is_date_format(text: str) -> bool:
    """Each language orders and chooses the fields of strftime for itself."""
    return bool(_DATE.search(text.replace("%%", ""))) and not re.search(r"%(?:s|\(|\d\$)", text)


def has_stray_percent(text: str) -> bool:
    return any(d[0] != "%%" and not _is_likely(d) for d in _DIRECTIVE.finditer(text))


def _is_likely(directive: re.Match[str]) -> bool:
    if directive["macro"] or directive["name"] or directive["ruby"] or directive["number"]:
        return directive["conversion"] != "%"
    before = directive.string[max(directive.start() - 1, 0) : directive.start()]
    after = directive.string[directive.end() : directive.end() + 2]
    in_word = (
        after.isalpha()
        and after.isascii()
        and (directive["conversion"] not in ("s", "d") or directive["flags"])
    )
    after_number = (before.isdigit() or before == "}") and (directive["flags"] or after[:1].isalpha())
    return (
        bool(_group(directive, _GUESSED))
        and " " not in directive["flags"]
        and not in_word
        and not after_number
    )


def _group(directive: re.Match[str], groups: tuple[str, ...]) -> str:
    return next((group for group in groups if (directive["conversion"] or "?") in group), "")


def _arguments(found: list[re.Match[str]], groups: tuple[str, ...], sized: bool) -> Iterator[Argument]:
    places = map(str, itertools.count(1))
    for directive in found:
        for star in (directive["width"], directive["precision"]):
            if star and star[0] == "*":
                yield Argument(
                    directive[0], f"%{star[1:-1] or next(places)}", groups[0], by_order=star == "*"
                )
        given = next((own for own in directive.group("number", "name", "ruby") if own is not None), None)
        kind = directive["macro"] or _group(directive, groups) + (directive["size"] or "" if sized else "")
        yield Argument(
            directive[0], f"%{next(places) if given is None else given}", kind, by_order=given is None
        )
