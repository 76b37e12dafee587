"""Orders the versions of each sentence, and keeps to any judgements in the input.

usage: postedit rank TRAILS [--model MODEL] [--output FILE] [--best | --workers]

Without --output, a terminal gets a readable view and a pipe gets CSV.
"""

import sys

from absl import flags

from configs import command_line
from configs.errors import UserError
from serving.locations import DEFAULT_RANKER

ARGUMENTS = ["TRAILS"]
FLAGS = flags.FlagValues()
flags.DEFINE_string("model", DEFAULT_RANKER, f"A ranker: {command_line.MODEL}.", flag_values=FLAGS)
flags.DEFINE_string("output", None, "A .csv, .tsv, .jsonl or .xlsx file.", flag_values=FLAGS)
flags.DEFINE_bool(
    "best", False, "Give only each sentence's best version, the least sure first.", flag_values=FLAGS
)
flags.DEFINE_bool("workers", False, "Give each worker's estimated effect on quality.", flag_values=FLAGS)
command_line.define_votes(FLAGS)
command_line.define_encoding(FLAGS)


def main(name: str) -> None:
    if FLAGS.best and FLAGS.workers:
        raise UserError("--best and --workers are two different tables. Ask for one at a time.")
    from corpora import rankings, tables, writing
    from corpora.votes import read_judged
    from postedit import views
    from serving import clients

    inputs = filter(None, [FLAGS.votes, name])
    output = FLAGS.output and writing.output_path(FLAGS.output, tables.ENDINGS, inputs)
    trails = read_judged(name, FLAGS.votes, FLAGS.encoding)
    predictions = clients.load(FLAGS.model, "ranker").predict(trails.sentences)
    if FLAGS.best:
        frame = rankings.best_versions(trails, predictions)
    elif FLAGS.workers:
        frame = rankings.worker_effects(trails, predictions)
    else:
        frame = rankings.all_versions(trails, predictions)
    if output:
        tables.write_table(frame, output)
    elif not sys.stdout.isatty():
        tables.separated.write(frame, sys.stdout.buffer)
    elif FLAGS.best or FLAGS.workers:
        views.show_frame(
            frame, ["sentence_id", "confidence", "text", "runner_up"] if FLAGS.best else list(frame)
        )
    else:
        views.show_rankings(trails.sentences, frame)
