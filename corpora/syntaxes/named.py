"""Placeholders that have a name or a number, and no type: braces, and the signs of other frameworks."""

import itertools
import re
import string
from collections.abc import Iterator

from corpora.syntaxes.argument import Argument, Broken

_NAME = r"[\w.]+(?:-\w+)*"
# A pattern's one group is what must stay the same. Where two could match, the first wins.
SYNTAXES = {
    "apple": r"%(?:\d\$)?#@(\w+)@",
    "symfony": r"%([A-Za-z_]\w+)%(?![%A-Za-z(])",
    "i18next nesting": r"\$t\(([^(),]+)[^()]*\)",
    "webextension": r"\$([A-Z][A-Z0-9_]*)\$",
    "i18next": rf"\{{\{{[-&]? *(\$?{_NAME}) *(?:[,|][^{{}}]*)?\}}\}}",
    "fluent": rf"\{{ *([$-]{_NAME})(?:\([^()]*\))? *\}}",
    "phrase": r"(\{[\w^]{1,4}>|<[\w^]{1,4}\})",
    # `${x}` and `%{x}` are `{x}`, since a currency or a percent sign may stand on either side of it.
    "braces": rf"\{{({_NAME}(?:\[\w+\])*|)(?:[:!,][^{{}}]{{0,40}})?\}}",
}
_ANY = re.compile("|".join(SYNTAXES.values()))
_NAMES = ["", *SYNTAXES]
QT = re.compile(r"%L?([1-9]\d?|n)")
SHELL = re.compile(r"\$(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))", re.ASCII)
WEBEXTENSION = re.compile(r"\$(?:([\w@]+)\$|([1-9]))")


def guessed(text: str) -> tuple[list[Argument], str]:
    """Returns the arguments, and the text without them."""
    places, found = map(str, itertools.count()), []

    def take(match: re.Match[str]) -> str:
        group = match.lastindex or 0
        found.append(
            Argument(match[0], f"{_NAMES[group]} {match[group] or next(places)}", by_order=not match[group])
        )
        return "{}"

    return found, _ANY.sub(take, text)


def matching(pattern: re.Pattern[str], text: str, fold_case: bool = False) -> list[Argument]:
    names = ((match[0], match[match.lastindex or 0]) for match in pattern.finditer(text))
    return [Argument(spelled, name.lower() if fold_case else name) for spelled, name in names]


def python_braces(text: str) -> list[Argument]:
    """Reads the text as `str.format` does. As for gettext, a field's format is part of it."""
    try:
        fields = list(_fields(text))
    except ValueError as error:
        raise Broken(f"braces cannot be read: {str(error).lower()}") from error
    if len({field.by_order for field in fields if field.key.isdecimal()}) > 1:
        raise Broken("fields with and without a number are mixed")
    return fields


def _fields(text: str) -> Iterator[Argument]:
    places = map(str, itertools.count())
    for _, name, spec, conversion in string.Formatter().parse(text):
        if name is not None:
            kind = (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
            yield Argument(f"{{{name}{kind}}}", name or next(places), kind or "plain", by_order=not name)
