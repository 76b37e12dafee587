"""What a grammar of placeholders is, and what it gives."""

import enum
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from corpora.syntaxes.choices import Message


class Role(enum.Enum):
    # The program fills it in, so a translation must keep it.
    VALUE = enum.auto()
    # It stands for another message, which a translation may spell out.
    REFERENCE = enum.auto()
    # It stands for some value, and the text does not say which.
    WILDCARD = enum.auto()
    # It is part of the syntax, such as an escape or the bar between two forms.
    SYNTAX = enum.auto()


class Code(NamedTuple):
    """A part of a text that is not language."""

    text: str
    start: int
    # Equal for two spellings of one argument, such as `%s` and `%1$s`.
    key: str = ""
    # The type of value that it takes, or nothing if any will do.
    kind: str = ""
    role: Role = Role.VALUE
    # Whether only its place in the text says which argument it is.
    by_order: bool = False
    # Whether no declared grammar vouches for it.
    guessed: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Broken(ValueError):
    """A text cannot be read in its syntax. The message says why."""


class Doubt(str):
    """A fault that harms on some of the platforms that a text may be for."""


INTEGER = "integer"
LONE_PERCENT = "% stands alone; write %% for a percent sign"


def _always(_source: str) -> bool:
    return True


def _no_faults(_text: str, _source: str) -> Iterable[str]:
    return ()


class Grammar(NamedTuple):
    """Its functions are given a text, and the source that the text translates, which may be the text."""

    # Raises `Broken` for what the platform refuses.
    codes: Callable[[str, str], list[Code]]
    # Codes that start with one of these characters are all its own, so that none is guessed.
    settles: str = ""
    # Characters that call for a closer look even where a text has the codes of its source. None if any may.
    signs: str | None = ""
    # Whether the platform reads a string with this source by the grammar at all.
    applies: Callable[[str], bool] = _always
    # What is wrong with a text that can be read, apart from which arguments it has.
    faults: Callable[[str, str], Iterable[str]] = _no_faults
    # The keys under which the platform gives every plural its count.
    counts: tuple[str, ...] = ()
    # Reads a message that chooses among texts.
    message: Callable[[str], Message] | None = None


def code_at(match: re.Match[str], key: str, kind: str = "", role: Role = Role.VALUE) -> Code:
    return Code(match[0], match.start(), key, kind, role)


def syntax_at(match: re.Match[str]) -> Code:
    return Code(match[0], match.start(), role=Role.SYNTAX)


def blanked(text: str, spans: Iterable[tuple[int, int]], filler: str) -> str:
    """Returns the text, as long as it was, with `filler` in the spans. They come in order."""
    parts, done = [], 0
    for start, end in spans:
        if end > done:
            parts += [text[done:start], filler * (end - max(start, done))]
            done = end
    return "".join(parts) + text[done:]


def excerpt(text: str, start: int) -> str:
    """Returns the braces that open at `start`, or how they begin, for a message."""
    shown = text[start : start + 24]
    if "}" in shown:
        return shown[: shown.index("}") + 1]
    return shown.rstrip() if start + len(shown) == len(text) else f"{shown[:16].rstrip()}…"
