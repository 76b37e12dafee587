"""Builds and runs the job: blocks, rows, inference, shards."""

from collections.abc import Sequence
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.ml.inference.base import RunInference
from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

from configs.errors import UserError
from corpora.tables import json_lines
from serving import opening
from serving.batch import models, rows, steps

_COUNTERS = ("read", "written", "rejected")


def run(pattern: str, model: str, output: str, tokenized: bool, beam_flags: Sequence[str]) -> dict[str, int]:
    """Returns how many rows were read, written and rejected."""
    options = PipelineOptions(list(beam_flags))
    # Beam's default local runner downloads a program.
    options.view_as(StandardOptions).runner = options.view_as(StandardOptions).runner or "FnApiRunner"
    # File systems take their credentials and addresses from the options.
    FileSystems.set_options(options)
    paths = _inputs(pattern)
    prefix = output[: output.rindex(".")] if output.lower().endswith((".jsonl", ".parquet")) else output
    if earlier := models.matches(f"{prefix}-[0-9]*-of-*") or models.matches(f"{prefix}.rejected-*"):
        raise UserError(
            f"{earlier[0]}: is a shard of an earlier job. Remove those, or choose another --output."
        )
    model = models.pinned(model)
    with opening.load(models.local_copy(model)) as client:
        job = steps.Job(paths, model, client.kind, client.model.outputs, tokenized)
    pipeline = beam.Pipeline(options=options)

    blocks = pipeline | beam.Create(paths) | beam.FlatMap(rows.blocks) | "Share out" >> beam.Reshuffle()
    read = blocks | beam.FlatMap(rows.read) | "Count read" >> beam.Map(_counted, "read")
    sortings = job.steps.units(read, job)
    answers = sortings[-1].good | RunInference(steps.Handler(job))
    records = answers | "Records" >> beam.FlatMap() | "Count written" >> beam.Map(_counted, "written")
    if rows.is_parquet(output):
        schema = job.steps.schema(job)
        _ = (
            records
            | beam.Map(steps.fitted, schema)
            | beam.io.WriteToParquet(prefix, schema, file_name_suffix=".parquet", codec="snappy")
        )
    else:
        _write_lines(records, prefix, "records")
    rejected = [sorting[steps.REJECTED] for sorting in sortings] | beam.Flatten()
    _write_lines(
        rejected | "Count rejected" >> beam.Map(_counted, "rejected"), f"{prefix}.rejected", "rejected"
    )

    result = pipeline.run()
    result.wait_until_finish()
    counters = result.metrics().query(beam.metrics.MetricsFilter().with_namespace("postedit"))["counters"]
    return {name: sum(c.result for c in counters if c.key.metric.name == name) for name in _COUNTERS}


def _inputs(pattern: str) -> list[str]:
    if not (paths := models.matches(pattern)):
        raise UserError(f"{pattern}: matches no file. Give .jsonl or .parquet files, and quote a pattern.")
    for path in paths:
        if rows.is_parquet(path) != rows.is_parquet(paths[0]) or not path.lower().endswith(
            (".jsonl", ".parquet")
        ):
            raise UserError(
                f"{path}: the input must be all .jsonl or all .parquet files. Narrow the pattern."
            )
        if rows.is_parquet(path):
            # A damaged file is refused here, before a cluster is started for it.
            next(rows.blocks(path), None)
    return paths


def _counted(element: Any, name: str) -> Any:
    beam.metrics.Metrics.counter("postedit", name).inc()
    return element


def _write_lines(records: beam.PCollection, prefix: str, label: str) -> None:
    write = beam.io.WriteToText(
        prefix, ".jsonl", append_trailing_newlines=False, coder=beam.coders.BytesCoder()
    )
    _ = records | f"Spell {label}" >> beam.Map(json_lines.line_of) | f"Write {label}" >> write
