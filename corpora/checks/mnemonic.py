"""A lost or doubled `&`, which gives a menu item or a button its key."""

import re
from collections.abc import Iterator

from corpora.checks.rule import Note
from corpora.segments import Segment

# Not the `&` of "R&D", of "Cut & paste" or of an escaped "&&".
_IN_A_SOURCE = re.compile(r"(?<![A-Z0-9&])&[A-Za-z0-9]|(?<=[A-Z])&[a-z]")
_ANY = re.compile(r"&(?=[^\s&])")
_OF_THE_DESKTOP = frozenset({"qt", "kde", "dotnet", "gettext"})
_LONGEST_LABEL = 120


def faults(segment: Segment) -> Iterator[str]:
    if "&" not in segment.source or len(segment.source) > _LONGEST_LABEL:
        return
    source, translation = (_without_escapes(text) for text in (segment.source, segment.translation))
    if len(_ANY.findall(source)) != 1 or not (marked := _IN_A_SOURCE.search(source)):
        return
    count = len(_ANY.findall(translation))
    if count == 1:
        return
    message = f"stands {count} times" if count else "is missing"
    is_sure = bool(segment.details.formats & _OF_THE_DESKTOP)
    yield (str if is_sure else Note)(f"the & of {marked[0]} {message}")


def _without_escapes(text: str) -> str:
    """Entities and addresses go too. A mnemonic may stand before a placeholder, which therefore stays."""
    return re.sub(r"&#?\w+;|&&|\w+://\S+", " ", text)
