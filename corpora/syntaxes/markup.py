"""HTML and XML tags, the inline codes of XLIFF, and the numbered tags of Lingui and i18next."""

import re
from collections.abc import Collection
from typing import NamedTuple

_TAG = re.compile(
    r"<(/?)([A-Za-z][\w:.-]*|\d+)((?:\s+(?:[\w:.-]+\s*=\s*(?:\"[^\"]*\"|'[^']*'|[^\s\"'<>]+)|%\S*?[sd]|\{+\w+\}+))*)\s*(/?)>",
    re.ASCII,
)
# These need no end tag.
_VOID = {"br", "hr", "img", "p", "li", "wbr"}


class Tag(NamedTuple):
    text: str
    name: str
    # 1 opens, -1 closes, and 0 stands alone.
    step: int


def tags(text: str, known: Collection[str] = ()) -> list[Tag]:
    """A word such as `<file>` is a tag only if its name is `known`, or is closed somewhere."""
    found = list(_TAG.finditer(text))
    names = {match[2].lower() for match in found if match[1] or match[3] or match[4]} | _VOID | set(known)
    return [
        Tag(" ".join(match[0].split()), name, 0 if match[4] or name in _VOID else -1 if match[1] else 1)
        for match in found
        if (name := match[2].lower()) in names
    ]


def names(text: str) -> set[str]:
    """Returns the name of everything that is spelled as a tag, closed or not."""
    return {match[2].lower() for match in _TAG.finditer(text)}


def misnested(found: list[Tag]) -> Tag | None:
    """Returns the first tag that closes nothing, or else one that stays open."""
    opened: list[Tag] = []
    for tag in found:
        if tag.step > 0:
            opened.append(tag)
        elif tag.step < 0 and (not opened or opened.pop().name != tag.name):
            return tag
    return opened[0] if opened else None


def without_tags(text: str, filler: str = " ") -> str:
    return _TAG.sub(filler, text) if "<" in text else text


def spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _TAG.finditer(text)] if "<" in text else []
