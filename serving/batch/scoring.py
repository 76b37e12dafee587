"""The steps from rows to records, for each kind of model. They end in Beam's `RunInference`."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import apache_beam as beam
import pandas as pd
from apache_beam.ml.inference.base import ModelHandler

from configs.command_line import quiet_tensorflow
from configs.errors import UserError
from corpora.ranking import rankings, trails
from corpora.tables.table import Table, canonical, cell_text, name_of
from corpora.tagging.segments import Segment, checked
from serving import clients
from serving.batch.rows import Row

REJECTED = "rejected"
_canonical = functools.lru_cache(1024)(canonical)


class Handler(ModelHandler):
    """`RunInference` loads the model once in each worker process, and shares it between threads."""

    def __init__(self, model: str, tokenized: bool, batch: int) -> None:
        super().__init__()
        self._model, self._tokenized, self._batch = model, tokenized, batch

    def load_model(self) -> Any:
        quiet_tensorflow()
        return clients.load(self._model)

    def batch_elements_kwargs(self) -> dict[str, int]:
        return {"min_batch_size": self._batch, "max_batch_size": self._batch}

    def get_num_bytes(self, batch: Sequence[Any]) -> int:
        """The default pickles each batch to measure it."""
        return 0

    def run_inference(self, batch: Sequence[Any], model: Any, inference_args: Any = None) -> list[list[Any]]:
        """Returns the records of each segment, or of each sentence's `Trails`."""
        if model.model.kind == "tagger":
            return [[record] for record in model.tag_segments(batch, self._tokenized)]
        predictions = model.predict([one.sentences[0] for one in batch])
        return [
            rankings.all_versions(one, [p]).to_dict("records")
            for one, p in zip(batch, predictions, strict=True)
        ]


def as_segment(row: Row, several_files: bool) -> Iterator[Any]:
    try:
        cells = _cells(row, ("source", "translation"))
        name, source, translation = (cell_text(cells.get(key)) for key in ("id", "source", "translation"))
        yield checked(
            Segment(name or f"{row.path}:" * several_files + str(row.number), source, translation), "the row"
        )
    except UserError as error:
        yield _rejection(row, error)


def by_sentence(row: Row) -> Iterator[Any]:
    try:
        if not (name := name_of(cell_text(_cells(row, trails.REQUIRED)["sentence_id"]))):
            raise UserError("the row: sentence_id is empty. Every version needs one.")
        yield name, row
    except UserError as error:
        yield _rejection(row, error)


class Columns(beam.CombineFn):
    """Finds the first spelling of every column. Whether there is a `parent_id` depends on all the rows."""

    def create_accumulator(self) -> dict[str, tuple]:
        return {}

    def add_input(self, seen: dict[str, tuple], row: Row) -> dict[str, tuple]:
        own = {_canonical(key): (row.path, row.number, i, key) for i, key in enumerate(row.cells)}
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
    rows = sorted(group[1], key=lambda row: (row.path, row.number))
    body = [[cells.get(_canonical(column)) for column in columns] for cells in map(_cells, rows)]
    frame = pd.DataFrame(body, [row.line for row in rows], columns, dtype=object)
    try:
        yield trails.from_table(Table(f"sentence {group[0]!r}", frame))
    except UserError as error:
        yield from (_rejection(row, error) for row in rows)


def _cells(row: Row, required: Sequence[str] = ()) -> dict[str, Any]:
    if row.fault:
        raise UserError(row.fault)
    cells = {_canonical(key): value for key, value in row.cells.items()}
    if len(cells) < len(row.cells):
        raise UserError("the row: two keys differ only in spelling. Keep one.")
    if missing := [column for column in required if column not in cells]:
        raise UserError(f"the row: no column called {' or '.join(map(repr, missing))}. Add or rename it.")
    if any(isinstance(cells[column], bytes) for column in required):
        raise UserError("the row: holds bytes in place of text. Store the column as strings.")
    return cells


def _rejection(row: Row, error: UserError) -> beam.pvalue.TaggedOutput:
    return beam.pvalue.TaggedOutput(REJECTED, row.rejected(str(error).removeprefix("the row: ")))
