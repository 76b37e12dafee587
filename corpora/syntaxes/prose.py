"""The part of a text that people read as language."""

import functools
import re
from collections.abc import Iterable

from corpora.syntaxes import codes, damage, table
from corpora.syntaxes.grammar import Code, Role
from corpora.syntaxes.reader import Reader

_NONE: frozenset[str] = frozenset()


def prose(text: str, formats: frozenset[str] = _NONE) -> str:
    """Returns the text with a space in the place of each tag, placeholder and address."""
    return _prose(text, formats) if _sign_of_code(formats).search(text) else text


def pair(source: str, translation: str, formats: frozenset[str] = _NONE) -> tuple[str, str]:
    """Returns the prose of both. The source tells what is a code, even where the translation damaged it."""
    sign = _sign_of_code(formats)
    if not sign.search(source) and not sign.search(translation):
        return source, translation
    reader = Reader(formats, source, translation)
    theirs, ours = reader.codes_or_guess(source), reader.codes_or_guess(translation)
    kept = {code.text for code in ours}
    for lost in {code.text: code for code in theirs if code.role is not Role.SYNTAX}.values():
        if lost.text not in kept and (left := damage.remains(lost, translation)):
            ours.append(Code(left[0], left.start()))
    return _without(theirs, source), _without(ours, translation)


@functools.lru_cache(256)
def _sign_of_code(formats: frozenset[str]) -> re.Pattern[str]:
    signs = table.signs(formats)
    if signs is None:
        return re.compile("")
    # An apostrophe changes how a code is read, but is none.
    own = re.escape(signs.replace("'", ""))
    return re.compile(rf"[<{{%&$@{own}]|:[/a-z]|www\.")


@functools.lru_cache(4096)
def _prose(text: str, formats: frozenset[str]) -> str:
    found = Reader(formats, text).codes_or_guess(text)
    # Without its source, nothing tells Qt's %5 from Turkish for 5%.
    return _without((code for code in found if not (code.guessed and code.key.startswith("qt "))), text)


def _without(found: Iterable[Code], text: str) -> str:
    parts, done = [], 0
    for start, end in codes.spans_with(found, text):
        parts.append(text[done:start])
        done = end
    return " ".join([*parts, text[done:]])
