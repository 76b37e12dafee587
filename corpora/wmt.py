"""Reads the line-aligned files of the WMT quality-estimation tasks."""

from collections.abc import Mapping
from pathlib import Path

from configs.errors import UserError
from corpora.files import read_text, split_lines
from corpora.segments import Corpus, Segment, check_text, split_at_spaces

REQUIRED = ("src", "mt")
ENDINGS = (*REQUIRED, "pe", "tags", "hter", "src.pos", "mt.pos")
_TAGS = {"OK": 0, "BAD": 1, "0": 0, "1": 1}


def read_prefix(prefix: str, encoding: str = "utf-8") -> Corpus:
    """Reads `prefix.src`, `prefix.mt`, and whichever of the other `ENDINGS` exist."""
    paths = {ending: Path(f"{prefix}.{ending}") for ending in ENDINGS}
    present = [ending for ending, path in paths.items() if ending in REQUIRED or path.exists()]
    return parse(prefix, {ending: read_text(paths[ending], encoding) for ending in present})


def parse(prefix: str, texts: Mapping[str, str]) -> Corpus:
    """Builds a corpus from the files' contents, keyed by ending."""
    files = _aligned(prefix, {ending: split_lines(text) for ending, text in texts.items()})
    segments = []
    for number, cells in enumerate(zip(*files.values(), strict=True), start=1):
        line = dict(zip(files, cells, strict=True))
        place = {ending: f"{prefix}.{ending}, line {number}" for ending in files}
        for ending in {"src", "mt", "pe"} & line.keys():
            check_text(line[ending], place[ending])
        for ending in {"src.pos", "mt.pos"} & line.keys():
            _check_pos(line[ending], line[ending.removesuffix(".pos")], place[ending])
        segments.append(
            Segment(
                id=str(number),
                source=line["src"],
                translation=line["mt"],
                post_edit=line.get("pe"),
                tags=_tags(line["tags"], line["mt"], place["tags"]) if "tags" in line else None,
                hter=_hter(line["hter"], place["hter"]) if "hter" in line else None,
                source_pos=line.get("src.pos"),
                translation_pos=line.get("mt.pos"),
            )
        )
    return Corpus(prefix, segments, tokenized=True)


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


def _tags(line: str, translation: str, place: str) -> bytes:
    names, words = line.upper().split(), len(split_at_spaces(translation))
    if unknown := [name for name in names if name not in _TAGS]:
        raise UserError(f"{place}: {unknown[0]!r} is not a tag. Use OK and BAD.")
    if len(names) == 2 * words + 1:
        names = names[1::2]
    if len(names) != words:
        raise UserError(
            f"{place}: {len(names)} tags for {words} words. Give {words}, or {2 * words + 1} with the gaps."
        )
    return bytes(_TAGS[name] for name in names)


def _hter(line: str, place: str) -> float:
    try:
        value = float(line.replace(",", "."))
    except ValueError:
        value = -1.0
    if not value >= 0:
        raise UserError(f"{place}: {line!r} is not an HTER. Give one number of 0 or more.")
    return min(value, 1.0)


def _check_pos(line: str, text: str, place: str) -> None:
    classes, words = len(split_at_spaces(line)), len(split_at_spaces(text))
    if classes != words:
        raise UserError(f"{place}: {classes} part-of-speech tags for {words} words. Give one a word.")
