"""Writes the tagger's answers in the format that an output's ending names."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import localisation, tables, writing
from corpora.tagging.reading import files_of
from corpora.tagging.segments import Reviewed, Tagged
from postedit.reports import marks, pages

_TABLES = (".csv", ".tsv", ".xlsx")
_MOST_IN_A_NOTE = 30


class Job(NamedTuple):
    corpus: str
    reading: Reading
    threshold: float | None


def checked_path(job: Job, name: str, partial: bool) -> Path:
    """Checks an output before any work is done. It is `partial` if some segments will be left out."""
    own = localisation.format_of(job.corpus) if Path(job.corpus).is_file() else None
    copies = [ending for ending, module in localisation.FORMATS.items() if module is own]
    is_copy = Path(name).suffix.lower() in copies
    # A copy with notes loses nothing of its original, so it may take its place.
    inputs = [] if is_copy else files_of(job.corpus)
    path = writing.output_path(name, [*copies, ".html", *_TABLES, *writing.TAG_ENDINGS], inputs)
    if partial and (is_copy or path.suffix.lower() in (".tags", ".hter")):
        raise UserError(
            f"{name}: holds every segment, so --only cannot apply. Write a table, .html or .jsonl."
        )
    return path


def write(job: Job, reviewed: Iterable[Reviewed], paths: Sequence[Path]) -> None:
    """One output is streamed, and several hold the answers in memory."""
    if len(paths) > 1:
        reviewed = list(reviewed)
    for path in paths:
        if localisation.format_of(path):
            notes = ((segment.id, note(record)) for segment, record in reviewed)
            localisation.write_with_notes(Path(job.corpus), job.reading, notes, path)
        elif path.suffix.lower() == ".html":
            pages.write_tags(reviewed, Path(job.corpus).name, job.threshold, path)
        elif path.suffix.lower() in _TABLES:
            tables.write_rows(_rows(reviewed), path)
        else:
            writing.write_tags((record for _, record in reviewed), path)


def note(record: Tagged) -> str:
    """Returns one line. It ends in a full stop, since a backslash there would run a PO comment on."""
    words = [f'"{phrase}"' for phrase in marks.suspect_phrases(record)]
    gaps = itertools.compress(["", *record["words"]], (tag == "BAD" for tag in record.get("gap_tags", ())))
    places = [f'after "{word}"' if word else "at the start" for word in gaps]
    parts = [
        f"HTER {record['hter']:.2f}" + {"ship": ", ship", "edit": ", edit"}.get(record.get("route", ""), ""),
        *(
            f"{label}: {', '.join(listed[:_MOST_IN_A_NOTE])}{' and more' * (len(listed) > _MOST_IN_A_NOTE)}"
            for label, listed in (("Failed", record["checks"]), ("Suspect", words), ("Words missing", places))
            if listed
        ),
    ]
    return " ".join(f"{'. '.join(parts)}.".split())


def _rows(reviewed: Iterable[Reviewed]) -> Iterator[Sequence[object]]:
    """`post_edit` is for the editor to fill, and the table is then a corpus to train on."""
    yield ["id", "source", "translation", "post_edit", "hter", "route", "checks", "suspect_words", "marked"]
    for segment, record in reviewed:
        marked = "".join(
            f"[{text or '+'}]" if bad else text for text, bad in marks.runs(segment.translation, record)
        )
        yield [
            *(segment.id, segment.source, segment.translation, segment.post_edit),
            *(record["hter"], record.get("route"), "; ".join(record["checks"])),
            *(" | ".join(marks.suspect_phrases(record)), marked),
        ]
