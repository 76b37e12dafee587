"""Reads the line-aligned files of the WMT quality-estimation tasks."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from configs.errors import UserError
from corpora.files import read_lines, without_end
from corpora.segments import Segment, split_at_spaces
from corpora.text import text_fault

REQUIRED = ("src", "mt")
ENDINGS = (*REQUIRED, "pe", "tags", "hter", "src.pos", "mt.pos", "source_tags")
_TAGS = {"OK": 0, "BAD": 1, "0": 0, "1": 1}


def read_prefix(prefix: str, encoding: str = "utf-8") -> Iterator[Segment]:
    """Reads `prefix.src`, `prefix.mt`, and whichever of the other `ENDINGS` exist."""
    present = [ending for ending in ENDINGS if ending in REQUIRED or Path(f"{prefix}.{ending}").exists()]
    return parse(prefix, present, lambda ending: read_lines(Path(f"{prefix}.{ending}"), encoding))


def parse(prefix: str, endings: Collection[str], lines: Callable[[str], Iterable[str]]) -> Iterator[Segment]:
    """`lines` reads the file of an ending from its start."""
    count = _common_length(prefix, endings, lines)

    def column(ending: str, read: Callable[[str, str], Any], words: str | None = None) -> Iterator[Any]:
        """Reads each line of a file, beside the line of the file whose `words` it describes."""
        if ending not in endings:
            yield from itertools.repeat(None)
        beside = map(without_end, lines(words)) if words else itertools.repeat("")
        for number, (line, text) in enumerate(zip(lines(ending), beside, strict=False), start=1):
            try:
                yield read(without_end(line), text)
            except UserError as error:
                raise UserError(f"{prefix}.{ending}, line {number}: {error}") from None

    return map(
        Segment,
        map(str, range(1, count + 1)),
        *(column(ending, _text) for ending in ("src", "mt", "pe")),
        column("tags", _tags, "mt"),
        column("hter", _hter),
        column("src.pos", _pos, "src"),
        column("mt.pos", _pos, "mt"),
        column("tags", _gap_tags, "mt"),
        column("source_tags", _tags, "src"),
    )


def _common_length(prefix: str, endings: Collection[str], lines: Callable[[str], Iterable[str]]) -> int:
    """Leaves out blank lines that only some files have at their end, and refuses any other unevenness."""
    lengths, filled = dict.fromkeys(endings, 0), dict.fromkeys(endings, 0)
    for ending in endings:
        for number, line in enumerate(lines(ending), start=1):
            lengths[ending] = number
            if line.strip():
                filled[ending] = number
    shortest, longest = min(endings, key=lengths.__getitem__), max(endings, key=filled.__getitem__)
    if (count := lengths[shortest]) < filled[longest]:
        raise UserError(
            f"{prefix}.{shortest}, line {count + 1}: the file ends after {count} lines, but "
            f"{prefix}.{longest} has {lengths[longest]}. Each file needs one line for every segment."
        )
    return count


def _text(line: str, _: str) -> str:
    if fault := text_fault(line):
        raise UserError(f"the line {fault}")
    return line


def _tags(line: str, translation: str) -> bytes:
    names, words = line.upper().split(), len(split_at_spaces(translation))
    if unknown := [name for name in names if name not in _TAGS]:
        raise UserError(f"{unknown[0]!r} is not a tag. Use OK and BAD.")
    if len(names) == 2 * words + 1:
        names = names[1::2]
    if len(names) != words:
        raise UserError(
            f"{len(names)} tags for {words} words. Give {words}, or {2 * words + 1} with the gaps."
        )
    return bytes(_TAGS[name] for name in names)


def _gap_tags(line: str, translation: str) -> bytes | None:
    names = line.upper().split()
    return (
        bytes(_TAGS[name] for name in names[::2]) if len(names) > len(split_at_spaces(translation)) else None
    )


def _hter(line: str, _: str) -> float:
    try:
        value = float(line.replace(",", "."))
    except ValueError:
        value = -1.0
    if not value >= 0:
        raise UserError(f"{line!r} is not an HTER. Give one number of 0 or more.")
    return min(value, 1.0)


def _pos(line: str, text: str) -> str:
    classes, words = len(split_at_spaces(line)), len(split_at_spaces(text))
    if classes != words:
        raise UserError(f"{classes} part-of-speech tags for {words} words. Give one a word.")
    return line
