"""Reads a table's ratings: a verdict, a person's score, a list of errors, or MQM's row for each error."""

import dataclasses
import json
import math
from collections.abc import Iterator, Sequence
from typing import Any

from configs.errors import UserError, suggestion
from corpora.segments import Segment
from corpora.tables import cells
from corpora.tables.table import Table, name_of
from corpora.tagging import mqm

_ERRORS = 'Write a list such as [{"start": 4, "end": 8, "severity": "major"}], with a "side" for the source.'


def is_mqm(table: Table) -> bool:
    return table.has("severity") and table.has("category")


def _is_selection(table: Table) -> bool:
    """Whether it is a sheet of findings, or the strings of a review store, where suspects come first."""
    return table.has("findings") or (table.has("file") and table.has("unit"))


def mqm_rows(table: Table) -> Iterator[mqm.Row]:
    """One rater's rows for one translation are one rating. WMT's files also name the system."""
    texts = zip(*map(table.column, ("source", "translation", "category")), strict=True)
    raters = zip(table.names("rater"), table.names("system"), strict=True)
    for row, (own, rater, severity) in enumerate(zip(texts, raters, table.column("severity"), strict=True)):
        source, translation, category = own
        yield mqm.Row(
            source,
            translation,
            category,
            _severity(severity or "no-error", table.place(row)),
            " ".join(rater),
        )


def rated(segments: Sequence[Segment], table: Table) -> Iterator[Segment]:
    """Adds the labels of the table's rows to their segments.

    People give verdicts on what was flagged, and a copy of their sheet may have lost the columns that say so.
    So every row with a verdict counts as selected.
    """
    is_selection = _is_selection(table)
    scores = cells.numbers(table, "human_score").tolist()
    rows = zip(segments, table.column("errors"), table.column("verdict"), scores, strict=True)
    for row, (segment, errors, verdict, score) in enumerate(rows):
        if errors.strip():
            marks = _marks(errors, segment, table.place(row))
            segment = mqm.rated(segment, [mqm.Rating(segment.source, segment.translation, marks)])
        if verdict := name_of(verdict).lower():
            if verdict not in cells.VERDICTS:
                raise UserError(
                    f"{table.place(row)}: verdict is {verdict!r}. Write right or wrong, or leave it empty."
                )
            segment = dataclasses.replace(segment, wrong=cells.VERDICTS[verdict])
        if is_selection or verdict:
            segment = dataclasses.replace(segment, selected=True)
        yield segment if math.isnan(score) else dataclasses.replace(segment, score=score)


def _marks(cell: str, segment: Segment, place: str) -> list[mqm.Mark]:
    def mark(error: dict[str, Any]) -> mqm.Mark:
        side, start, end = error.get("side", "translation"), error["start"], error["end"]
        if side not in ("source", "translation") or not type(start) is type(end) is int:
            raise ValueError(error)
        if not 0 <= start <= end <= len(getattr(segment, side)):
            raise UserError(
                f"{place}: the error from {start} to {end} lies outside the {side}. Count code points."
            )
        return mqm.Mark(str(error.get("category", "")), _severity(error["severity"], place), side, start, end)

    try:
        return list(map(mark, json.loads(cell)))
    except UserError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise UserError(f"{place}: errors cannot be read. {_ERRORS}") from error


def _severity(cell: str, place: str) -> str:
    name = "-".join(cell.lower().replace("_", " ").split())
    if name not in mqm.POINTS:
        raise UserError(f"{place}: the severity is {cell!r}. {suggestion(name, mqm.POINTS)}")
    return name
