"""Reads the corrections that a review table, or a ranking, holds for one localisation file."""

import collections
from collections.abc import Iterator, Sequence
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora import tables
from corpora.corrections.correcting import Correction
from corpora.tables.table import Table


def read_corrections(review: Path, file: Path, reading: Reading) -> list[Correction]:
    table = tables.read_table(review, ["source"], reading)
    if table.has("predicted_rank"):
        found = list(_winners(table, _rows_of(table, "document_id", file)))
    elif table.has("post_edit") and table.has("id"):
        found = list(_post_edits(table, _rows_of(table, "file", file)))
    else:
        raise UserError(
            f"{review}: has neither id and post_edit, nor predicted_rank. Give a review or a ranking."
        )
    if not found:
        raise UserError(f"{review}: has no correction for {file}. Fill some post_edit cells.")
    return found


def _rows_of(table: Table, column: str, file: Path) -> Sequence[int]:
    """A table of many files names each as it was given then, from whichever folder."""
    names = table.names(column)
    parts = file.resolve().parts

    def is_this_file(name: str) -> bool:
        own = tuple(part for part in Path(name).parts if part != "..")
        return not own or Path(name).resolve() == file.resolve() or parts[-len(own) :] == own

    matching = {name for name in set(names) if is_this_file(name)}
    # A ranking's documents need not be files at all, as Weblate's are not.
    if not matching and len(set(names)) == 1 and not Path(names[0]).suffix:
        return range(len(names))
    return [row for row, name in enumerate(names) if name in matching]


def _post_edits(table: Table, rows: Sequence[int]) -> Iterator[Correction]:
    ids, sources, translations, post_edits = map(table.column, ("id", "source", "translation", "post_edit"))
    for row in rows:
        if post_edits[row].strip():
            yield Correction(table.place(row), ids[row], sources[row], [translations[row]], post_edits[row])


def _winners(table: Table, rows: Sequence[int]) -> Iterator[Correction]:
    """The file must still hold the version that was current, or else one that took part."""
    sentences = collections.defaultdict(list)
    names, units, ranks, current = map(table.names, ("sentence_id", "unit", "predicted_rank", "is_current"))
    sources, texts, runners_up = map(table.column, ("source", "text", "runner_up"))
    for row in rows:
        sentences[names[row]].append(row)
    for name, own in sentences.items():
        seen = [texts[row] for row in own if current[row].lower() == "true"]
        seen = seen or ["", *(text for row in own for text in (texts[row], runners_up[row]))]
        source = next(filter(str.strip, (sources[row] for row in own)), "")
        for row in own:
            if ranks[row] == "1":
                yield Correction(table.place(row), units[row] or name, source, seen, texts[row])
