"""Reads what the rows of a review table, or of a ranking, ask for."""

import collections
import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from configs.errors import UserError
from configs.reading import PLAIN, Reading
from corpora import tables
from corpora.corrections.matching import folded
from corpora.corrections.records import Correction
from corpora.files import Undecodable
from corpora.tables import mangling
from corpora.tables.cells import VERDICTS
from corpora.tables.table import Table, cell_text

# Corpora of critical errors write NOT for "no error". An editor who types it means the opposite.
_VERDICTS = {word: chance for word, chance in VERDICTS.items() if word != "not"}


class Row(NamedTuple):
    # As the table names it, or empty.
    file: str
    # Its text is empty if the row has only a verdict.
    correction: Correction
    # Whether it says that the translation is right as it stands.
    accepts: bool = False
    # The cell that lists its findings, if the table has one.
    findings: str | None = None
    reason: str = ""
    # Why it cannot be used.
    problem: str = ""


def read_sheet(review: Path, required: Sequence[str], reading: Reading = PLAIN) -> Table:
    """A sheet is UTF-8, as postedit writes it. The encoding in `reading` is that of the files it corrects."""
    try:
        return tables.read_table(review, required, dataclasses.replace(reading, encoding="utf-8"))
    except Undecodable as error:
        raise UserError(f'{error.fault} Save it as "CSV UTF-8", or as .xlsx.') from None


def read_rows(review: Path, reading: Reading) -> tuple[list[Row], set[str]]:
    """Returns the rows that were filled in, and every file that the table names."""
    table = read_sheet(review, ["source"], reading)
    if table.has("predicted_rank"):
        # A ranking's documents need not be files at all, as Weblate's are not.
        names = table.names("document_id")
        if len(set(names)) == 1 and not Path(names[0]).suffix:
            names = [""] * len(names)
        return list(_winners(table, names)), set(names)
    if table.has("id") and (table.has("post_edit") or table.has("verdict")):
        names = table.names("file")
        return list(_reviewed(table, names)), set(names)
    raise UserError(
        f"{review}: has neither id and post_edit, nor predicted_rank. Give a review or a ranking."
    )


def _reviewed(table: Table, files: list[str]) -> Iterator[Row]:
    ids, sources, translations = map(table.column, ("id", "source", "translation"))
    findings, reasons = table.column("findings"), table.column("reason")
    verdicts, lines = table.names("verdict"), table.names("line")
    for row, cell in enumerate(table.values("post_edit")):
        text = cell_text(cell) if cell_text(cell).strip() else ""
        verdict = verdicts[row].lower()
        is_right = _VERDICTS.get(verdict) == 0
        is_unchanged = not text or folded(text) == folded(translations[row])
        problem = "" if is_unchanged else _mangled(cell, sources[row], is_right)
        if verdict and verdict not in _VERDICTS:
            problem = f"its verdict is {verdicts[row]!r}; write right or wrong"
        if not (text or is_right or problem):
            continue
        line = int(lines[row]) if lines[row].isdecimal() and len(lines[row]) < 10 else 0
        overrules = is_right and not is_unchanged
        correction = Correction(
            table.place(row), ids[row], sources[row], [translations[row]], text, overrules, line
        )
        shown = findings[row] if table.has("findings") else None
        yield Row(files[row], correction, is_right and is_unchanged, shown, reasons[row].strip(), problem)


def _winners(table: Table, files: list[str]) -> Iterator[Row]:
    """The file must still hold the version that was current, or else one that took part."""
    names, units, ranks, current = map(table.names, ("sentence_id", "unit", "predicted_rank", "is_current"))
    sources, texts, runners_up = map(table.column, ("source", "text", "runner_up"))
    cells = table.values("text")
    sentences = collections.defaultdict(list)
    for row, key in enumerate(zip(files, names, strict=True)):
        sentences[key].append(row)
    for (file, name), own in sentences.items():
        seen = [texts[row] for row in own if current[row].lower() == "true"]
        seen = seen or ["", *(text for row in own for text in (texts[row], runners_up[row]))]
        source = next(filter(str.strip, (sources[row] for row in own)), "")
        for row in own:
            if ranks[row] == "1":
                correction = Correction(table.place(row), units[row] or name, source, seen, texts[row])
                yield Row(file, correction, problem=_mangled(cells[row], source, is_right=False))


def _mangled(cell: Any, source: str, is_right: bool) -> str:
    """What merely looks mangled may be meant, and then the row is marked right."""
    if kind := mangling.typed_as(cell):
        return f"its cell holds {kind} and no text; format the cell as text, and type it again"
    if not is_right and mangling.has_lost_letters(cell, source):
        return (
            'its question marks seem to be letters that were lost in saving; type it again and save as "CSV '
            'UTF-8", or mark the row right'
        )
    if not is_right and (kind := mangling.looks_like(cell, source)):
        return (
            f"a spreadsheet seems to have turned it into {kind}, {cell!r}; format the cell as text and type "
            "it again, or mark the row right"
        )
    return ""
