"""What the steps of all kinds of model share."""

import importlib
from collections.abc import Sequence
from types import ModuleType
from typing import Any, NamedTuple

import apache_beam as beam
import pyarrow as pa
from apache_beam.ml.inference.base import ModelHandler

from configs.command_line import quiet_tensorflow
from configs.errors import UserError
from corpora.tables.table import canonical, cell_text
from serving import opening
from serving.batch.models import local_copy
from serving.batch.rows import Row
from serving.kinds import KINDS

REJECTED = "rejected"
OTHERS = "other_columns"


class Job(NamedTuple):
    paths: Sequence[str]
    model: str
    kind: str
    # The names of the model's outputs.
    outputs: set[str]
    tokenized: bool

    @property
    def steps(self) -> ModuleType:
        """The module with this kind's BATCH, `units`, `records` and Parquet `schema`."""
        return importlib.import_module(KINDS[self.kind].beam_steps)


class Handler(ModelHandler):
    """`RunInference` loads the model once in each worker process, and shares it between threads."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job

    def load_model(self) -> Any:
        quiet_tensorflow()
        return opening.load(local_copy(self._job.model))

    def batch_elements_kwargs(self) -> dict[str, int]:
        return dict.fromkeys(("min_batch_size", "max_batch_size"), self._job.steps.BATCH)

    def get_num_bytes(self, batch: Sequence[Any]) -> int:
        """The default pickles each batch to measure it."""
        return 0

    def run_inference(self, batch: Sequence[Any], model: Any, inference_args: Any = None) -> list[list[Any]]:
        return self._job.steps.records(batch, model, self._job)


def cells_of(row: Row, required: Sequence[str] = ()) -> dict[str, Any]:
    if row.fault:
        raise UserError(row.fault)
    cells = {canonical(key): value for key, value in row.cells.items()}
    if len(cells) < len(row.cells):
        raise UserError("the row: two keys differ only in spelling. Keep one.")
    if missing := [column for column in required if column not in cells]:
        raise UserError(f"the row: no column called {' or '.join(map(repr, missing))}. Add or rename it.")
    if any(isinstance(cells[column], bytes) for column in required):
        raise UserError("the row: holds bytes in place of text. Store the column as strings.")
    return cells


def rejection(row: Row, error: UserError) -> beam.pvalue.TaggedOutput:
    return beam.pvalue.TaggedOutput(REJECTED, row.rejected(str(error).removeprefix("the row: ")))


def fitted(record: dict[str, Any], schema: pa.Schema) -> dict[str, Any]:
    """Keys that the schema lacks go into one column, as JSON."""
    others = {key: value for key, value in record.items() if key not in schema.names and value is not None}
    cells = ((field, (record | {OTHERS: others} if others else record).get(field.name)) for field in schema)
    return {
        f.name: cell_text(value) if f.type == pa.string() and value is not None else value
        for f, value in cells
    }
