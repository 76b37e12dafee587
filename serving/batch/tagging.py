"""A tagger's steps on Beam: each row is a segment."""

from collections.abc import Iterator, Sequence
from typing import Any

import apache_beam as beam
import pyarrow as pa

from configs.errors import UserError
from corpora.segments import Segment, checked
from corpora.tables.table import cell_text
from serving.batch.rows import Row
from serving.batch.steps import REJECTED, Job, cells_of, rejection
from serving.clients.tagger import TaggerClient

BATCH = 2048


def units(read: beam.PCollection, job: Job) -> list[Any]:
    """Returns the steps that lead to what `records` takes, each with its good and its rejected rows."""
    return [read | beam.FlatMap(as_segment, len(job.paths) > 1).with_outputs(REJECTED, main="good")]


def records(batch: Sequence[Segment], client: TaggerClient, job: Job) -> list[list[Any]]:
    return [[record] for record in client.tag_segments(batch, job.tokenized)]


def schema(job: Job) -> pa.Schema:
    texts, numbers, places = (pa.list_(kind) for kind in (pa.string(), pa.float64(), pa.int32()))
    words = {"words": texts, "tags": texts, "bad_probability": numbers, "starts": places, "ends": places}
    columns = {"id": pa.string()}
    if "error_probability" in job.outputs:
        span = {
            "side": pa.string(),
            "start": pa.int32(),
            "end": pa.int32(),
            "severity": pa.string(),
            "probability": pa.float64(),
        }
        columns |= {"error_probability": pa.float64(), "spans": pa.list_(pa.struct(span))}
    columns |= words | {"hter": pa.float64(), "checks": texts}
    if "source_tags" in job.outputs:
        columns |= {"gap_tags": texts, "gap_bad_probability": numbers}
        columns |= {f"source_{name}": kind for name, kind in words.items()}
    return pa.schema(columns)


def as_segment(row: Row, several_files: bool) -> Iterator[Any]:
    try:
        cells = cells_of(row, ("source", "translation"))
        name, source, translation = (cell_text(cells.get(key)) for key in ("id", "source", "translation"))
        place = f"{row.path}:{row.number}" if several_files else str(row.number)
        yield checked(Segment(name or place, source, translation), "the row")
    except UserError as error:
        yield rejection(row, error)
