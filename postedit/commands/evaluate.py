"""Scores a model against labels, with 95% bootstrap intervals.

usage: postedit evaluate CORPUS|TRAILS [--model MODEL]... [--risk SHARE] [--plot FILE] [--output FILE.json]

With two models it runs a paired test. For a tagger it also shows what each threshold would ship and let
through. A terminal gets tables and a pipe gets JSON.
"""

import json
import sys
from pathlib import Path
from typing import Any

from absl import flags

from configs import command_line, reading
from configs.errors import UserError
from serving.locations import DEFAULT_TAGGER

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
command_line.define_ignore_case(FLAGS)
command_line.define_votes(FLAGS)
reading.define(FLAGS)


def main(name: str) -> None:
    if len(FLAGS.model) > 2:
        raise UserError(f"--model was given {len(FLAGS.model)} times. Give one model, or two to compare.")
    from corpora import writing
    from corpora.ranking.votes import read_judged
    from corpora.tagging.reading import read_corpus
    from postedit import views
    from serving import clients
    from serving.evaluation import bootstrap, ranking

    output = FLAGS.output and writing.output_path(FLAGS.output, [".json"])
    plot = FLAGS.plot and writing.output_path(FLAGS.plot, [".png", ".svg", ".pdf"])
    if not FLAGS["model"].present:
        # A mistake is found before the default model is downloaded for it.
        read_corpus(name, reading.from_flags(FLAGS))
    first = clients.load(FLAGS.model[0])
    models = [first, *(clients.load(other, first.model.kind) for other in FLAGS.model[1:])]
    if first.model.kind == "tagger":
        report = {"data": name, **_taggers(name, models, plot)}
    elif plot or FLAGS.risk is not None:
        raise UserError(f"{FLAGS.model[0]}: is a ranker, and --risk and --plot are for a tagger.")
    else:
        trails = read_judged(name, FLAGS.votes, reading.from_flags(FLAGS))
        sentences = ranking.with_judgements(trails.sentences, name)
        judged = [ranking.judge_ranker(model, sentences) for model in models]
        report = {"data": name, **bootstrap.report(FLAGS.model, judged)}
    if output:
        writing.write_json(report, output)
    if sys.stdout.isatty():
        views.show_report(report)
    elif not output:
        print(json.dumps(writing.without_nan(report), indent=2))
    for model in report["models"] if FLAGS.risk is not None else ():
        print(f"{model['model']}: {views.advice(model['routing'])}", file=sys.stderr)


def _taggers(name: str, models: list[Any], plot: Path | None) -> dict[str, Any]:
    from corpora.tagging import labels, routing
    from corpora.tagging.reading import read_corpus
    from serving.evaluation import bootstrap, tagging

    corpus = labels.with_labels(read_corpus(name, reading.from_flags(FLAGS)))
    answers = [tagging.tag_and_label(model, corpus, FLAGS.ignore_case) for model in models]
    report = bootstrap.report(FLAGS.model, [tagging.judge_records(*both) for both in answers])
    curves = [
        routing.trade_off(records, [s.hter > FLAGS.acceptable_hter for s in labelled.segments])
        for records, labelled in answers
    ]
    for model, curve in zip(report["models"], curves, strict=True):
        model["routing"] = {"acceptable_hter": FLAGS.acceptable_hter, **routing.summary(curve, FLAGS.risk)}
    if plot:
        from postedit.reports.plot import write_trade_off

        write_trade_off(FLAGS.model, curves, FLAGS.risk, plot)
    return report
