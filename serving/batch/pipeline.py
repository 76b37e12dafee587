"""Builds and runs the job: blocks, rows, inference, shards."""

from collections.abc import Sequence
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.ml.inference.base import RunInference
from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

from configs.errors import UserError
from corpora.tables import json_lines
from serving import clients, locations
from serving.batch import rows, schemas, scoring

_COUNTERS = ("read", "written", "rejected")


def run(pattern: str, model: str, output: str, tokenized: bool, beam_flags: Sequence[str]) -> dict[str, int]:
    """Returns how many rows were read, written and rejected."""
    paths = _inputs(pattern)
    prefix = output[: output.rindex(".")] if output.lower().endswith((".jsonl", ".parquet")) else output
    if earlier := _matches(f"{prefix}-[0-9]*-of-*") or _matches(f"{prefix}.rejected-*"):
        raise UserError(
            f"{earlier[0]}: is a shard of an earlier job. Remove those, or choose another --output."
        )
    if not locations.is_remote(model) and not locations.is_preset(model):
        # Every worker gets the same version, whatever is pushed meanwhile.
        model = str(locations.saved_model(model).absolute())
    with clients.load(model) as client:
        is_tagger, tags_source = client.model.kind == "tagger", client.model.tags_source
    options = PipelineOptions(list(beam_flags))
    # Beam's default local runner downloads a program.
    options.view_as(StandardOptions).runner = options.view_as(StandardOptions).runner or "FnApiRunner"
    pipeline = beam.Pipeline(options=options)

    blocks = pipeline | beam.Create(paths) | beam.FlatMap(rows.blocks) | "Share out" >> beam.Reshuffle()
    read = blocks | beam.FlatMap(rows.read) | "Count read" >> beam.Map(_counted, "read")
    if is_tagger:
        steps = [
            read
            | beam.FlatMap(scoring.as_segment, len(paths) > 1).with_outputs(scoring.REJECTED, main="good")
        ]
    else:
        keyed = read | beam.FlatMap(scoring.by_sentence).with_outputs(scoring.REJECTED, main="good")
        columns = beam.pvalue.AsSingleton(
            keyed.good | beam.Values() | beam.CombineGlobally(scoring.Columns())
        )
        grouped = keyed.good | beam.GroupByKey()
        steps = [
            keyed,
            grouped | beam.FlatMap(scoring.as_trails, columns).with_outputs(scoring.REJECTED, main="good"),
        ]
    answers = steps[-1].good | RunInference(scoring.Handler(model, tokenized, 2048 if is_tagger else 256))
    records = answers | "Records" >> beam.FlatMap() | "Count written" >> beam.Map(_counted, "written")
    if rows.is_parquet(output):
        schema = schemas.of_tags(tags_source) if is_tagger else schemas.of_rankings(paths)
        _ = (
            records
            | beam.Map(schemas.fitted, schema)
            | beam.io.WriteToParquet(prefix, schema, file_name_suffix=".parquet", codec="snappy")
        )
    else:
        _write_lines(records, prefix, "records")
    rejected = [step[scoring.REJECTED] for step in steps] | beam.Flatten()
    _write_lines(
        rejected | "Count rejected" >> beam.Map(_counted, "rejected"), f"{prefix}.rejected", "rejected"
    )

    result = pipeline.run()
    result.wait_until_finish()
    counters = result.metrics().query(beam.metrics.MetricsFilter().with_namespace("postedit"))["counters"]
    return {name: sum(c.result for c in counters if c.key.metric.name == name) for name in _COUNTERS}


def _inputs(pattern: str) -> list[str]:
    if not (paths := _matches(pattern)):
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


def _matches(pattern: str) -> list[str]:
    try:
        return sorted(file.path for file in FileSystems.match([pattern])[0].metadata_list)
    except (ValueError, OSError) as error:
        raise UserError(f"{pattern}: cannot be listed: {str(error).splitlines()[0]}") from error


def _counted(element: Any, name: str) -> Any:
    beam.metrics.Metrics.counter("postedit", name).inc()
    return element


def _write_lines(records: beam.PCollection, prefix: str, label: str) -> None:
    write = beam.io.WriteToText(
        prefix, ".jsonl", append_trailing_newlines=False, coder=beam.coders.BytesCoder()
    )
    _ = records | f"Spell {label}" >> beam.Map(json_lines.line_of) | f"Write {label}" >> write
