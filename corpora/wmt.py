"""Reads the line-aligned files of the WMT quality-estimation tasks."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from configs.errors import UserError
from corpora.files import read_text, split_lines
from corpora.segments import Corpus, Segment, split_at_spaces, text_fault

REQUIRED = ("src", "mt")
ENDINGS = (*REQUIRED, "pe", "tags", "hter", "src.pos", "mt.pos", "source_tags")
_TAGS = {"OK": 0, "BAD": 1, "0": 0, "1": 1}


def read_prefix(prefix: str, encoding: str = "utf-8") -> Corpus:
    """Reads `prefix.src`, `prefix.mt`, and whichever of the other `ENDINGS` exist."""
    paths = {ending: Path(f"{prefix}.{ending}") for ending in ENDINGS}
    present = [ending for ending, path in paths.items() if ending in REQUIRED or path.exists()]
    return parse(prefix, {ending: read_text(paths[ending], encoding) for ending in present})


def parse(prefix: str, texts: Mapping[str, str]) -> Corpus:
    """Builds a corpus from the files' contents, keyed by ending."""
    files = _aligned(prefix, {ending: split_lines(text) for ending, text in texts.items()})

    def column(ending: str, read: Callable[[str, str], Any], words: str = "mt") -> list[Any]:
        """Reads each line of a file, beside the line of the file whose `words` it describes."""
        if ending not in files:
            return [None] * len(files["mt"])
        values = []
        for number, (line, text) in enumerate(zip(files[ending], files[words], strict=True), start=1):
            try:
                values.append(read(line, text))
            except UserError as error:
                raise UserError(f"{prefix}.{ending}, line {number}: {error}") from None
        return values

    columns = [
        map(str, range(1, len(files["mt"]) + 1)),
        *(column(ending, _text) for ending in ("src", "mt", "pe")),
        column("tags", _tags),
        column("hter", _hter),
        column("src.pos", _pos, "src"),
        column("mt.pos", _pos),
        column("tags", _gap_tags),
        column("source_tags", _tags, "src"),
    ]
    return Corpus(prefix, list(map(Segment, *columns)), tokenized=True)


def _aligned(prefix: str, files: dict[str, list[str]]) -> dict[str, list[str]]:
    """Drops blank lines that only some files have at their end, and refuses any other unevenness."""
    shortest = min(files, key=lambda ending: len(files[ending]))
    count = len(files[shortest])
    for ending, lines in files.items():
        if any(line.strip() for line in lines[count:]):
            raise UserError(
                f"{prefix}.{shortest}, line {count + 1}: the file ends after {count} lines, but "
                f"{prefix}.{ending} has {len(lines)}. Each file needs one line for every segment."
            )
    return {ending: lines[:count] for ending, lines in files.items()}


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
