"""TF Serving's files of batching and monitoring parameters.

Its Python package lacks their message types, so their fields are declared here. Any other is a mistake.
"""

import dataclasses
import os
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, message_factory, text_format

from configs.errors import UserError
from configs.limits import MAX_BATCH_ROWS
from corpora.files import read_lines

METRICS_PATH = "/monitoring/prometheus/metrics"
_MESSAGES = {
    "Number": {"value": "int64"},
    "Flag": {"value": "bool"},
    "Text": {"value": "string"},
    "Batching": {
        "max_batch_size": "Number",
        "batch_timeout_micros": "Number",
        "max_enqueued_batches": "Number",
        "num_batch_threads": "Number",
        "thread_pool_name": "Text",
        "enable_large_batch_splitting": "Flag",
        "max_execution_batch_size": "Number",
        "allowed_batch_sizes": "int64",
        "pad_variable_length_inputs": "bool",
    },
    "Prometheus": {"enable": "bool", "path": "string"},
    "Monitoring": {"prometheus_config": "Prometheus"},
}
_REPEATED = {"allowed_batch_sizes"}
# What `export.zoo` writes. A ranker's requests differ in width, which TF Serving merges only with padding.
FOR_A_ZOO = f"""max_batch_size {{ value: {MAX_BATCH_ROWS} }}
batch_timeout_micros {{ value: 1000 }}
max_enqueued_batches {{ value: 1000 }}
pad_variable_length_inputs: true
"""


@dataclasses.dataclass(frozen=True)
class Batching:
    max_batch_size: int = 1000
    batch_timeout_micros: int = 0
    num_batch_threads: int = os.cpu_count() or 1
    # Whether a request of more than `max_batch_size` rows is taken.
    enable_large_batch_splitting: bool = False


def read_batching(path: Path) -> Batching:
    parsed = _parsed(path, "Batching")
    names = (field.name for field in dataclasses.fields(Batching))
    batching = Batching(**{name: getattr(parsed, name).value for name in names if parsed.HasField(name)})
    if min(batching.max_batch_size, batching.num_batch_threads, batching.batch_timeout_micros + 1) < 1:
        raise UserError(
            f"{path}: a size or a number of threads must be at least 1, and a timeout at least 0."
        )
    return batching


def read_metrics_path(path: Path) -> str | None:
    """Returns where the metrics are served, if they are."""
    prometheus = _parsed(path, "Monitoring").prometheus_config
    if prometheus.path and not prometheus.path.startswith("/"):
        raise UserError(f"{path}: the path must start with a slash, as in {METRICS_PATH}.")
    return (prometheus.path or METRICS_PATH) if prometheus.enable else None


def _parsed(path: Path, message: str) -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="parameters.proto", syntax="proto3")
    for name, fields in _MESSAGES.items():
        declared = file.message_type.add(name=name)
        for number, (field, kind) in enumerate(fields.items(), start=1):
            added = declared.field.add(name=field, number=number)
            added.label = added.LABEL_REPEATED if field in _REPEATED else added.LABEL_OPTIONAL
            if kind in _MESSAGES:
                added.type_name = f".{kind}"
            else:
                added.type = added.Type.Value(f"TYPE_{kind.upper()}")
    empty = message_factory.GetMessages([file])[message]()
    try:
        return text_format.Parse("".join(read_lines(path, "utf-8")), empty)
    except text_format.ParseError as error:
        raise UserError(f"{path}, line {error.GetLine()}: not TF Serving's text format: {error}") from error
