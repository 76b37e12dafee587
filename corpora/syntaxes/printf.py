"""printf in the dialects that gettext's flags name, and with caution where it is a guess."""

import functools
import itertools
import re
from collections.abc import Iterator

from corpora.syntaxes.grammar import INTEGER, LONE_PERCENT, Broken, Code, Grammar, syntax_at

_DIRECTIVE = re.compile(
    r"%(?:(?P<number>[1-9]\d*)\$|\((?P<name>[^()]*)\)|<(?P<ruby>[a-z_]\w*)>)?"
    r"(?P<flags>[-+ #0',]*+(?:I(?=[diu\d]))?)"
    r"(?P<width>\*(?:\d+\$)?|\d+)?(?:\.(?P<precision>\*(?:\d+\$)?|\d*))?"
    r"(?:(?P<size>hh|ll|[hlLqjzZt])?(?P<conversion>[A-Za-z@%])|<PRI(?P<macro>\w+)>)|%",
    re.ASCII,
)
# Each dialect's conversions, in groups that take the same type. The first takes an integer.
_C = ("di", "ouxX", "eEfFgGaA", "c", "C", "s", "S", "p", "n", "m")
_DIALECTS = {
    "c": _C,
    "objc": (*_C, "@"),
    "python": ("diuoxX", "eEfFgG", "c", "sra"),
    "javascript": ("bdoxX", "f", "c", "s", "j"),
    "php": ("bduoxX", "eEfFgG", "c", "s"),
    **dict.fromkeys(("perl", "ruby", "lua", "awk", "tcl", "boost"), ("diuoxXbB", "eEfFgGaA", "c", "sqp")),
}
_GUESSED = ("diuxX", "fg", "c", "s@r", "p")
_OF_C = ("c", "objc")


def _declared(dialect: str, text: str, source: str) -> list[Code]:
    escapes, directives = [], []
    for directive in _DIRECTIVE.finditer(text):
        # glibc's %m takes no argument.
        if directive[0] == "%%" or (directive["conversion"] == "m" and dialect in _OF_C):
            escapes.append(syntax_at(directive))
        elif _is_valid(directive, dialect) and not _starts_a_word(directive, source):
            directives.append(directive)
        else:
            raise Broken(invalid(text, directive.start()))
    codes = list(_codes(directives, _DIALECTS[dialect], sized=dialect in _OF_C))
    if len({code.by_order for code in codes}) > 1 and dialect != "php":
        raise Broken("arguments with and without a name or a number are mixed")
    return codes + escapes


def _starts_a_word(directive: re.Match[str], source: str) -> bool:
    """`%d% fertig` has a valid `% f`, but what is wrong with it is the lone percent sign."""
    after = directive.string[directive.end() : directive.end() + 1]
    return directive[0].startswith("% ") and after.isalpha() and directive[0] not in source


def invalid(text: str, start: int) -> str:
    """Says what is wrong with the percent sign at `start`, which begins no valid directive."""
    attempt = re.compile(r"% ?(?:\d+ ?\$|\(\w*\)?) ?[\w@]?|% [sd@]\b|%[-+#<.\d]*[\w@]").match(text, start)
    if not attempt or text[:start][-1:].isdigit():
        return LONE_PERCENT
    shown = attempt[0].rstrip()
    if " " in shown:
        return f"{shown} is split by a space"
    return f"{shown} is no valid directive"


def _is_valid(directive: re.Match[str], dialect: str) -> bool:
    flags, size = directive["flags"], directive["size"]
    group = _group(directive, _DIALECTS[dialect])
    if not (directive["macro"] or group):
        return False
    if (directive["name"] is not None and dialect != "python") or (directive["ruby"] and dialect != "ruby"):
        return False
    # In "% auswählen", a directive that lost its letter takes the first one of the next word.
    if " " in flags and "s" in group:
        return False
    if dialect == "python":
        return not directive["number"] and not set(flags) & set("',I") and size in (None, "h", "l", "L")
    if dialect == "javascript":
        return not size and "*" not in directive[0] and "#" not in flags
    return dialect not in _OF_C or "," not in flags


def guessed(text: str) -> list[Code]:
    """Passes over what reads as prose, such as `100% free`, `50%-off` and `{n}%ige`."""
    found = [directive for directive in _DIRECTIVE.finditer(text) if _is_likely(directive)]
    return list(_codes(found, _GUESSED, sized=False))


def has_stray_percent(text: str) -> bool:
    return any(found[0] != "%%" and not _is_likely(found) for found in _DIRECTIVE.finditer(text))


def _is_likely(directive: re.Match[str]) -> bool:
    if directive["macro"] or directive["name"] or directive["ruby"] or directive["number"]:
        return directive["conversion"] != "%"
    flags = directive["flags"]
    if not _group(directive, _GUESSED) or " " in flags:
        return False
    if _is_unlike_prose(directive):
        return True
    before = directive.string[max(directive.start() - 1, 0) : directive.start()]
    after = directive.string[directive.end() : directive.end() + 2]
    if after.isalpha() and after.isascii() and (flags or directive["conversion"] not in "sd"):
        return False
    follows_number = before.isdigit() or before == "}"
    return not (follows_number and (flags or after[:1].isalpha()))


def _is_unlike_prose(directive: re.Match[str]) -> bool:
    """These are directives even before a letter, as in `%.2fs` and `%02dmin`."""
    is_padded = directive["flags"] == "0" and directive["conversion"] == "d"
    return (
        bool(directive["precision"])
        or is_padded
        or directive["conversion"] == "@"
        or directive["size"] == "ll"
    )


def _group(directive: re.Match[str], groups: tuple[str, ...]) -> str:
    conversion = directive["conversion"] or "?"
    return next((group for group in groups if conversion in group), "")


def _codes(found: list[re.Match[str]], groups: tuple[str, ...], sized: bool) -> Iterator[Code]:
    places = map(str, itertools.count(1))
    for directive in found:
        text, start = directive[0], directive.start()
        for star in (directive["width"], directive["precision"]):
            if star and star[0] == "*":
                yield Code(text, start, f"%{star[1:-1] or next(places)}", INTEGER, by_order=star == "*")
        kind = directive["macro"] or _kind(directive, groups, sized)
        given = [own for own in directive.group("number", "name", "ruby") if own is not None]
        yield Code(text, start, f"%{given[0] if given else next(places)}", kind, by_order=not given)


def _kind(directive: re.Match[str], groups: tuple[str, ...], sized: bool) -> str:
    group = _group(directive, groups)
    kind = {groups[0]: INTEGER, "ouxX": f"{INTEGER} without a sign"}.get(group, group)
    return f"{kind} {directive['size']}" if sized and directive["size"] else kind


GRAMMARS = {name: Grammar(functools.partial(_declared, name), settles="%") for name in _DIALECTS}
