"""Scores a model against labels, with 95% bootstrap intervals.

usage: postedit evaluate CORPUS|TRAILS [--model MODEL]... [--risk SHARE] [--plot FILE] [--output FILE.json]

With two models it runs a paired test. For a tagger it also shows what each threshold would ship and let
through. Rows that a model was trained on are left out. A terminal gets tables and a pipe gets JSON.
"""

import json
import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absl import flags

from configs import command_line, reading
from configs.errors import UserError
from serving.locations import DEFAULT_TAGGER

if TYPE_CHECKING:
    from serving.clients.base import Client
    from serving.kinds import Labelled

ARGUMENTS = ["CORPUS or TRAILS"]
FLAGS = flags.FlagValues()
flags.DEFINE_multi_string(
    "model", [DEFAULT_TAGGER], f"One or two of: {command_line.MODEL}.", flag_values=FLAGS
)
flags.DEFINE_string("output", None, "A .json file.", flag_values=FLAGS)
flags.DEFINE_float(
    "risk", None, "Find the threshold at which at most this share of shipped segments is flawed.", 0, 1, FLAGS
)
flags.DEFINE_float("acceptable_hter", 0.0, "A segment is flawed if its real HTER is higher.", 0, 1, FLAGS)
flags.DEFINE_string(
    "plot", None, "A .png, .svg or .pdf file, for what each threshold lets through.", flag_values=FLAGS
)
flags.DEFINE_bool(
    "keep_trained_rows", False, "Also score the rows that a model was trained on.", flag_values=FLAGS
)
command_line.define_ignore_case(FLAGS)
command_line.define_votes(FLAGS)
reading.define(FLAGS)
_log = logging.getLogger("postedit")


def main(name: str) -> None:
    if len(FLAGS.model) > 2:
        raise UserError(f"--model was given {len(FLAGS.model)} times. Give one model, or two to compare.")
    from corpora import files
    from corpora.tagging import writing
    from postedit import views
    from serving import opening
    from serving.evaluation import bootstrap
    from serving.evaluation.tagging import LabelledCorpus
    from serving.kinds import KINDS

    def read(kind: str) -> "Labelled":
        return KINDS[kind].read_labelled(name, FLAGS.votes, reading.from_flags(FLAGS))

    output = FLAGS.output and files.output_path(FLAGS.output, [".json"])
    plot = FLAGS.plot and files.output_path(FLAGS.plot, [".png", ".svg", ".pdf"])
    # A mistake is found before the default model is downloaded for it.
    early = None if FLAGS["model"].present else read("tagger")
    first = opening.load(FLAGS.model[0])
    models = [first, *(opening.load(other, type(first)) for other in FLAGS.model[1:])]
    if first.kind != "tagger" and (plot or FLAGS.risk is not None):
        raise UserError(f"{FLAGS.model[0]}: is a {first.kind}, and --risk and --plot are for a tagger.")
    given = early or read(first.kind)
    data = given if FLAGS.keep_trained_rows else _unseen(given, models)
    if isinstance(data, LabelledCorpus):
        scores = _with_routing(data, models, plot)
    else:
        scores = bootstrap.report(FLAGS.model, [data.judge(model) for model in models])
    report = {"data": name, "left_out_as_trained_on": len(given) - len(data), **scores}
    if output:
        writing.write_json(report, output)
    if sys.stdout.isatty():
        views.show_report(report)
    elif not output:
        print(json.dumps(writing.without_nan(report), indent=2))
    if FLAGS.risk is not None:
        for model in report["models"]:
            for routes in views.routings(model):
                print(f"{model['model']}: {views.advice(routes)}", file=sys.stderr)


def _unseen(data: "Labelled", models: Sequence["Client"]) -> "Labelled":
    import numpy as np

    unseen = data.without(np.concatenate([client.model.rows_trained_on() for client in models]))
    if not unseen:
        raise UserError(
            f"{data.name}: all of its {len(data)} {data.unit} were trained on, so their scores would "
            "flatter. Give other text, or add --keep_trained_rows."
        )
    if left_out := len(data) - len(unseen):
        _log.warning(
            "%s: left out %d of %d %s, which were trained on.", data.name, left_out, len(data), data.unit
        )
    return unseen


def _with_routing(data: Any, models: Sequence[Any], plot: Path | None) -> dict[str, Any]:
    from serving.evaluation import bootstrap, tagging, trade_offs

    answers = [tagging.tag_and_label(model, data.corpus, FLAGS.ignore_case) for model in models]
    report = bootstrap.report(FLAGS.model, [tagging.judge_records(*both) for both in answers])
    curves = {}
    for model, (records, corpus) in zip(report["models"], answers, strict=True):
        for found in trade_offs.of(records, corpus.segments, FLAGS.acceptable_hter):
            model[found.key] = found.summary(FLAGS.risk)
            curves[f"{model['model']}, by {found.by}"] = found.curve
    if not curves and (plot or FLAGS.risk is not None):
        raise UserError(f"{data.name}: --risk and --plot need post-edits, tags, verdicts or marked errors.")
    if plot:
        from postedit.reports.plot import write_trade_off

        write_trade_off(list(curves), list(curves.values()), FLAGS.risk, plot)
    return report
