"""Scores a model against labels, with 95% bootstrap intervals.

usage: postedit evaluate CORPUS|TRAILS --model MODEL [--model MODEL] [--output FILE.json]

With two models it runs a paired test. A terminal gets a table and a pipe gets JSON.
"""

import json
import sys

from absl import flags

from configs import command_line
from configs.errors import UserError

ARGUMENTS = ["CORPUS or TRAILS"]
FLAGS = flags.FlagValues()
flags.DEFINE_multi_string(
    "model", None, f"One or two of: {command_line.MODEL}.", flag_values=FLAGS, required=True
)
flags.DEFINE_string("output", None, "A .json file.", flag_values=FLAGS)
command_line.define_ignore_case(FLAGS)
command_line.define_votes(FLAGS)
command_line.define_encoding(FLAGS)


def main(name: str) -> None:
    if len(FLAGS.model) > 2:
        raise UserError(f"--model was given {len(FLAGS.model)} times. Give one model, or two to compare.")
    from corpora import writing
    from corpora.reading import read_corpus
    from corpora.votes import read_judged
    from postedit import views
    from serving import clients, evaluation

    output = FLAGS.output and writing.output_path(FLAGS.output, [".json"])
    first = clients.load(FLAGS.model[0])
    models = [first, *(clients.load(other, first.model.kind) for other in FLAGS.model[1:])]
    if first.model.kind == "tagger":
        corpus = evaluation.label_for(first, read_corpus(name, FLAGS.encoding), FLAGS.ignore_case)
        judged = [evaluation.judge_tagger(model, corpus) for model in models]
    else:
        sentences = evaluation.with_judgements(read_judged(name, FLAGS.votes, FLAGS.encoding).sentences, name)
        judged = [evaluation.judge_ranker(model, sentences) for model in models]
    report = {"data": name, **evaluation.report(FLAGS.model, judged)}
    if output:
        writing.write_json(report, output)
    if sys.stdout.isatty():
        views.show_report(report)
    elif not output:
        print(json.dumps(writing.without_nan(report), indent=2))
