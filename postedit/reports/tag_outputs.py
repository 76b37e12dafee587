"""Writes the tagger's answers in the format that an output's ending names."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import Reading
from corpora import files, localisation, tables
from corpora.segments import Reviewed, Segment, Tagged
from corpora.tagging import wmt, writing
from corpora.tagging.reading import files_of
from postedit.reports import marks, pages, review_table

_TABLES = (".csv", ".tsv", ".xlsx")


class Job(NamedTuple):
    corpus: str
    reading: Reading
    thresholds: Mapping[str, float]


def checked_path(job: Job, name: str, partial: bool) -> Path:
    """Checks an output before any work is done. It is `partial` if some segments will be left out."""
    own = localisation.format_of(job.corpus) if Path(job.corpus).is_file() else None
    copies = own.endings if own and own.with_notes else ()
    is_copy = Path(name).suffix.lower() in copies
    # A copy with notes loses nothing of its original, so it may take its place.
    inputs = [] if is_copy else files_of(job.corpus)
    path = files.output_path(name, [*copies, ".html", *_TABLES, *writing.TAG_ENDINGS], inputs)
    # Beside a prefix's .src and .mt, these would be read as its labels.
    beside = (path.with_suffix(f".{ending}").exists() for ending in wmt.REQUIRED)
    if path.suffix[1:].lower() in wmt.ENDINGS and all(beside):
        raise UserError(
            f"{name}: would be read as the gold labels of {path.with_suffix('')}. Choose another name, such "
            f"as {path.with_suffix(f'.predicted{path.suffix}')}."
        )
    if path.suffix.lower() in _TABLES:
        review_table.Earlier(path)
    if partial and (is_copy or path.suffix.lower() in (".tags", ".hter")):
        raise UserError(
            f"{name}: holds every segment, so --only cannot apply. Write a table, .html or .jsonl."
        )
    return path


def write(job: Job, reviewed: Iterable[Reviewed], paths: Sequence[Path], finds_errors: bool) -> None:
    """One output is streamed, and several hold the answers in memory."""
    if len(paths) > 1:
        reviewed = list(reviewed)
    for path in paths:
        if localisation.format_of(path):
            notes = ((segment.id, note(segment, record)) for segment, record in reviewed)
            localisation.write_with_notes(Path(job.corpus), job.reading, notes, path)
        elif path.suffix.lower() == ".html":
            pages.write_tags(reviewed, Path(job.corpus).name, job.thresholds, path)
        elif path.suffix.lower() in _TABLES:
            earlier = review_table.Earlier(path, renumbers=not localisation.format_of(job.corpus))
            tables.write_rows(review_table.rows(reviewed, finds_errors, earlier), path)
        else:
            writing.write_tags((record for _, record in reviewed), path)


def note(segment: Segment, record: Tagged) -> str:
    """Returns one line. It ends in a full stop, since a backslash there would run a PO comment on."""
    gaps = itertools.compress(["", *record["words"]], (tag == "BAD" for tag in record.get("gap_tags", ())))
    edits = {
        "Failed": record["checks"],
        "Suspect": [f'"{phrase}"' for phrase in marks.suspect_phrases(record)],
        "Words missing": [f'after "{word}"' if word else "at the start" for word in gaps],
    }
    route = f", {record['route']}" if "route" in record else ""
    parts = [f"HTER {record['hter']:.2f}{route}.", marks.sentences(edits)]
    if "error_probability" in record:
        verdict = "Likely wrong" if marks.is_likely_wrong(record) else "Error probability"
        parts[:0] = [
            f"{verdict} {record['error_probability']:.2f}.",
            marks.sentences(marks.span_lists(segment, record["spans"])),
        ]
    return " ".join(" ".join(parts).split())
