"""Real changes that translators made to interface strings, some model-labelled, and model-written errors."""

import lzma
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from trainers.material.projects import Project
from trainers.material.sources import fetch

# What the label says of the text before the change. It may also be empty, or "unusable".
ERRORS, WRONG_LANGUAGE, SLIP, ACCEPTABLE = ("meaning", "sense"), "language", "slip", "acceptable"
_ESCAPES = {"\\": "\\", "t": "\t", "n": "\n"}


class Correction(NamedTuple):
    project: str
    language: str
    locale: str
    id: str
    source: str
    before: str
    after: str
    label: str
    # Whether `after` is the string's last version.
    is_final: bool


def corrections(projects: Sequence[Project]) -> list[Correction]:
    with lzma.open(fetch("corrections/corrections.tsv.xz"), "rt", encoding="utf-8", newline="\n") as lines:
        return [
            Correction._make([*(row[name] for name in Correction._fields[:-1]), row["final"] == "1"])
            for row in _rows(lines, projects)
        ]


def wrong_senses(projects: Sequence[Project]) -> list[Correction]:
    """Returns shipped strings as if each had been mended from its model-written wrong sense."""
    with fetch("corrections/wrong-senses.tsv").open(encoding="utf-8", newline="\n") as lines:
        return [
            Correction(
                project=row["project"],
                language=row["language"],
                locale="",
                id="",
                source=row["source"],
                before=row["wrong"],
                after=row["translation"],
                label="sense",
                is_final=True,
            )
            for row in _rows(lines, projects)
        ]


def _rows(lines: Iterable[str], projects: Sequence[Project]) -> Iterator[dict[str, str]]:
    names = {project.name for project in projects}
    rows = (line.removesuffix("\n").split("\t") for line in lines)
    header = next(rows)
    for cells in rows:
        if cells[header.index("project")] in names:
            yield dict(zip(header, map(_unescaped, cells), strict=True))


def _unescaped(cell: str) -> str:
    return re.sub(r"\\([\\tn])", lambda escape: _ESCAPES[escape[1]], cell) if "\\" in cell else cell
