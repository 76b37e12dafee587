"""A ranker's steps on Beam: the rows of one sentence are gathered, wherever they stand."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import apache_beam as beam
import pandas as pd
import pyarrow as pa

from configs.errors import UserError
from corpora.ranking import rankings, trails
from corpora.tables.table import Table, canonical, cell_text, name_of
from serving.batch import rows, steps
from serving.batch.rows import Row
from serving.batch.steps import REJECTED, Job, cells_of, rejection
from serving.clients.ranker import RankerClient

BATCH = 256
_RANKED = {
    "predicted_score": pa.float64(),
    "wins": pa.int64(),
    "predicted_rank": pa.int64(),
    "duplicate": pa.bool_(),
    "rank_reason": pa.string(),
}


def units(read: beam.PCollection, job: Job) -> list[Any]:
    """Returns the steps that lead to what `records` takes, each with its good and its rejected rows."""
    keyed = read | beam.FlatMap(by_sentence).with_outputs(REJECTED, main="good")
    columns = beam.pvalue.AsSingleton(keyed.good | beam.Values() | beam.CombineGlobally(Columns()))
    grouped = keyed.good | beam.GroupByKey()
    return [keyed, grouped | beam.FlatMap(as_trails, columns).with_outputs(REJECTED, main="good")]


def records(batch: Sequence[trails.Trails], client: RankerClient, job: Job) -> list[list[Any]]:
    together = trails.joined(batch)
    ranked = iter(rankings.all_versions(together, client.predict(together.sentences)).to_dict("records"))
    return [list(itertools.islice(ranked, len(one.table.frame))) for one in batch]


def schema(job: Job) -> pa.Schema:
    """Parquet keeps its types. JSON has none, so the keys of its first rows become columns of text."""
    kinds: dict[str, pa.DataType] = {}
    for path in filter(rows.is_parquet, job.paths):
        with rows.parquet_file(path) as file:
            for field in file.schema_arrow:
                if kinds.setdefault(field.name, field.type) != field.type:
                    raise UserError(
                        f"{path}: {field.name} has another type than in the files before. Write JSON Lines."
                    )
    if not kinds:
        first = (row for block in itertools.islice(rows.blocks(job.paths[0]), 1) for row in rows.read(block))
        spellings: dict[str, str] = {}
        for key in (key for row in first if not row.fault for key in row.cells):
            kinds[spellings.setdefault(canonical(key), key)] = pa.string()
        kinds[steps.OTHERS] = pa.string()
    clashes = rankings.renamed_columns(kinds, _RANKED)
    renamed = {new: kinds[name] for name, new in clashes.items() if new}
    return pa.schema({name: kind for name, kind in kinds.items() if name not in clashes} | renamed | _RANKED)


def by_sentence(row: Row) -> Iterator[Any]:
    try:
        if not (name := name_of(cell_text(cells_of(row, trails.REQUIRED)["sentence_id"]))):
            raise UserError("the row: sentence_id is empty. Every version needs one.")
        yield name, row
    except UserError as error:
        yield rejection(row, error)


class Columns(beam.CombineFn):
    """Finds the first spelling of every column. Whether there is a `parent_id` depends on all the rows."""

    def create_accumulator(self) -> dict[str, tuple]:
        return {}

    def add_input(self, seen: dict[str, tuple], row: Row) -> dict[str, tuple]:
        own = {canonical(key): (row.path, row.number, i, key) for i, key in enumerate(row.cells)}
        return self.merge_accumulators([seen, own])

    def merge_accumulators(self, parts: Iterable[dict[str, tuple]]) -> dict[str, tuple]:
        merged: dict[str, tuple] = {}
        for column, place in (item for part in parts for item in part.items()):
            merged[column] = min(place, merged.get(column, place))
        return merged

    def extract_output(self, seen: dict[str, tuple]) -> list[str]:
        return [place[-1] for place in sorted(seen.values())]


def as_trails(group: tuple[str, Iterable[Row]], columns: list[str]) -> Iterator[Any]:
    """A fault in one version rejects its whole sentence, whose ranking would be wrong without it."""
    own = sorted(group[1], key=lambda row: (row.path, row.number))
    body = [[cells.get(canonical(column)) for column in columns] for cells in map(cells_of, own)]
    frame = pd.DataFrame(body, [row.line for row in own], columns, dtype=object)
    try:
        yield trails.from_table(Table(f"sentence {group[0]!r}", frame))
    except UserError as error:
        yield from (rejection(row, error) for row in own)
