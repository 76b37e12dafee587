"""The columns of Parquet output, which Beam needs before the job starts."""

import itertools
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from configs.errors import UserError
from corpora.tables.table import canonical, cell_text
from serving.batch import rows

_OTHERS = "other_columns"
_RANKED = {
    "predicted_score": pa.float64(),
    "wins": pa.int64(),
    "predicted_rank": pa.int64(),
    "duplicate": pa.bool_(),
}


def of_tags(tags_source: bool) -> pa.Schema:
    texts, numbers, places = (pa.list_(kind) for kind in (pa.string(), pa.float64(), pa.int32()))
    words = {"words": texts, "tags": texts, "bad_probability": numbers, "starts": places, "ends": places}
    further = {"gap_tags": texts, "gap_bad_probability": numbers} | {
        f"source_{k}": kind for k, kind in words.items()
    }
    return pa.schema(
        {
            "id": pa.string(),
            **words,
            "hter": pa.float64(),
            "checks": texts,
            **(further if tags_source else {}),
        }
    )


def of_rankings(paths: Sequence[str]) -> pa.Schema:
    """Parquet keeps its types. JSON has none, so the keys of its first rows become columns of text."""
    kinds: dict[str, pa.DataType] = {}
    for path in filter(rows.is_parquet, paths):
        with rows.parquet_file(path) as file:
            for field in file.schema_arrow:
                if kinds.setdefault(field.name, field.type) != field.type:
                    raise UserError(
                        f"{path}: {field.name} has another type than in the files before. Write JSON Lines."
                    )
    if not kinds:
        first = (row for block in itertools.islice(rows.blocks(paths[0]), 1) for row in rows.read(block))
        spellings: dict[str, str] = {}
        for key in (key for row in first if not row.fault for key in row.cells):
            kinds[spellings.setdefault(canonical(key), key)] = pa.string()
        kinds[_OTHERS] = pa.string()
    clashes = [name for name in kinds if canonical(name) in _RANKED]
    renamed = {} if len(clashes) == len(_RANKED) else {f"input_{name}": kinds[name] for name in clashes}
    return pa.schema({name: kind for name, kind in kinds.items() if name not in clashes} | renamed | _RANKED)


def fitted(record: dict[str, Any], schema: pa.Schema) -> dict[str, Any]:
    """Keys that the schema lacks go into one column, as JSON."""
    others = {key: value for key, value in record.items() if key not in schema.names and value is not None}
    cells = ((field, (record | {_OTHERS: others} if others else record).get(field.name)) for field in schema)
    return {
        f.name: cell_text(value) if f.type == pa.string() and value is not None else value
        for f, value in cells
    }
