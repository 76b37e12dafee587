"""A literal that was translated or changed: code in backticks, or the patterns of a file filter."""

import re
from collections.abc import Iterator

from corpora.checks.rule import Note
from corpora.segments import Segment
from corpora.syntaxes.prose import prose

# Older programs quote `like this', which is no span.
_SPAN = re.compile(r"`([^`'\n]+)`")
# A word in angle or square brackets stands for what the user types there, and may be translated.
_STAND_IN = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
_TOKEN = re.compile(r"-{0,2}[A-Za-z_][\w.-]*\w", re.ASCII)
_OF_A_PROGRAM = re.compile(r"^-|_|[a-z][A-Z]|\w\.\w")
_FILE_PATTERN = re.compile(r"(?<![\w*.])\*\.[A-Za-z0-9]+")
_FILTER = re.compile(r"[(|]\*")


def faults(segment: Segment) -> Iterator[str]:
    if "`" in segment.source:
        yield from _spans(segment)
    if "*" in segment.source and _FILTER.search(segment.source):
        yield from _filter(segment.source, segment.translation)


def _spans(segment: Segment) -> Iterator[str]:
    """A plain word in backticks may be a quoted label, so only a program's own names are sure."""
    for span in _SPAN.findall(segment.source):
        tokens = _TOKEN.findall(prose(_STAND_IN.sub(" ", span)))
        lost = [token for token in tokens if token not in segment.translation]
        lost = lost or [token for token in tokens if _is_extended(token, segment.translation)]
        if names := [token for token in lost if _OF_A_PROGRAM.search(token)]:
            yield f"`{names[0]}` must stay as it is"
        elif lost:
            yield Note(f"`{span}` was changed")


def _is_extended(token: str, translation: str) -> bool:
    """Whether it only starts a longer word in backticks, as "install" does "installieren"."""
    spans = " ".join(_SPAN.findall(translation))
    return token in spans and not re.search(rf"{re.escape(token)}(?![A-Za-z])", translation)


def _filter(source: str, translation: str) -> Iterator[str]:
    kept = _FILE_PATTERN.findall(translation.lower())
    for pattern in dict.fromkeys(_FILE_PATTERN.findall(source)):
        if pattern.lower() not in kept:
            yield f"the file pattern {pattern} is missing"
    if translation.count(";;") < source.count(";;"):
        yield "the ;; between two file filters is missing"
