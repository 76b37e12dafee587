"""Orders the versions of each sentence, and keeps to any judgements in the input.

usage: postedit rank TRAILS [--model MODEL] [--output FILE] [--best | --workers]

Without --output, a terminal gets a readable view and a pipe gets CSV.
"""

import sys
from pathlib import Path

from absl import flags

from configs import command_line, reading
from configs.errors import UserError
from serving.locations import DEFAULT_RANKER

ARGUMENTS = ["TRAILS"]
FLAGS = flags.FlagValues()
flags.DEFINE_string("model", DEFAULT_RANKER, f"A ranker: {command_line.MODEL}.", flag_values=FLAGS)
flags.DEFINE_string(
    "output", None, "A .csv, .tsv, .jsonl or .xlsx table, or an .html page.", flag_values=FLAGS
)
flags.DEFINE_bool(
    "best", False, "Give only each sentence's best version, the least sure first.", flag_values=FLAGS
)
flags.DEFINE_bool("workers", False, "Give each worker's estimated effect on quality.", flag_values=FLAGS)
command_line.define_votes(FLAGS)
reading.define(FLAGS)


def main(name: str) -> None:
    if FLAGS.best and FLAGS.workers:
        raise UserError("--best and --workers are two different tables. Ask for one at a time.")
    from corpora import files, tables
    from corpora.ranking import rankings
    from corpora.ranking.votes import read_judged
    from postedit import views
    from postedit.reports import pages
    from serving import opening
    from serving.clients.ranker import RankerClient

    inputs = filter(None, [FLAGS.votes, name])
    endings = tables.ENDINGS if FLAGS.best or FLAGS.workers else (*tables.ENDINGS, ".html")
    output = FLAGS.output and files.output_path(FLAGS.output, endings, inputs)
    trails = read_judged(name, FLAGS.votes, reading.from_flags(FLAGS))
    predictions = opening.load(FLAGS.model, RankerClient).predict(trails.sentences)
    if FLAGS.best:
        frame = rankings.best_versions(trails, predictions)
    elif FLAGS.workers:
        frame = rankings.worker_effects(trails, predictions)
    else:
        frame = rankings.all_versions(trails, predictions)
    if output and output.suffix.lower() == ".html":
        pages.write_rankings(trails.sentences, frame, Path(name).name, output)
    elif output:
        tables.write_table(frame, output)
    elif not sys.stdout.isatty():
        tables.separated.write(tables.as_rows(frame), sys.stdout.buffer)
    elif FLAGS.best or FLAGS.workers:
        shown = [trails.table.renamed.get(c, c) for c in ("sentence_id", "confidence", "text", "runner_up")]
        views.show_frame(frame, shown if FLAGS.best else list(frame))
    else:
        views.show_rankings(trails.sentences, frame)
