"""Text that was encoded or escaped twice, and so shows its codes."""

import html
import re
from collections.abc import Iterator

from corpora.checks.rule import Note
from corpora.segments import Segment

# A first byte of UTF-8 and one that follows it, as Windows-1252 shows them.
_MAY_BE_MISREAD = re.compile("[\xc2-\xf0][\x80-\xbf\u0152-\u0192\u02c6\u02dc\u2013-\u203a\u20ac\u2122]")
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{1,6}|#x[0-9A-Fa-f]{1,5});")
_BACKSLASHED = re.compile(r"\\(?:u[0-9A-Fa-f]{4}|[n\"'])")
# These platforms show a string as plain text, unless the program asks for markup.
_PLAIN_TEXT = frozenset({"android", "apple", "qt", "dotnet", "flutter", "fluent"})


def faults(segment: Segment) -> Iterator[str]:
    source, translation = segment.source, segment.translation
    if not translation.isascii():
        if "\ufffd" in translation and "\ufffd" not in source:
            yield "a character was lost in decoding, and shows as \ufffd"
        elif _MAY_BE_MISREAD.search(translation):
            yield from _misread(source, translation)
    if "\0" in translation and "\0" not in source:
        yield "it holds the character NUL, at which many programs cut a text off"
    if "#-#-#-#-#" in translation:
        yield "it holds the marks that msgcat puts between two rival translations"
    if "&" in translation:
        yield from _entities(segment)
    if "\\" in translation and "\\" not in source and (escape := _BACKSLASHED.search(translation)):
        yield f"{escape[0]} is escaped twice, and shows as it stands"


def _misread(source: str, translation: str) -> Iterator[str]:
    import ftfy

    meant = ftfy.fix_encoding(translation)
    if meant != translation and ftfy.fix_encoding(source) == source:
        yield f'it is encoded twice; it should read "{meant[:60]}"'


def _entities(segment: Segment) -> Iterator[str]:
    """A source with markup or an entity of its own is shown as HTML, where entities are right."""
    source, translation = segment.source, segment.translation
    if "<" in source or "<" in translation or _ENTITY.search(source) or segment.id.endswith("html"):
        return
    for entity in _ENTITY.findall(translation):
        if (meant := html.unescape(entity)) != entity:
            is_sure = segment.details.formats & _PLAIN_TEXT or (meant == "&" and meant in source)
            yield (str if is_sure else Note)(f"{entity} shows as it stands; write the character itself")
            return
