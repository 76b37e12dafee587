"""Marks the words of each translation that need editing.

usage: postedit tag CORPUS [--model MODEL] [--output FILE]

Without --output, a terminal gets a coloured view and a pipe gets JSON Lines.
"""

import sys

from absl import flags

from configs import command_line
from serving.locations import DEFAULT_TAGGER

ARGUMENTS = ["CORPUS"]
FLAGS = flags.FlagValues()
flags.DEFINE_string("model", DEFAULT_TAGGER, f"A tagger: {command_line.MODEL}.", flag_values=FLAGS)
flags.DEFINE_string("output", None, "A .jsonl, .tags or .hter file.", flag_values=FLAGS)
command_line.define_encoding(FLAGS)


def main(name: str) -> None:
    import tqdm

    from corpora import writing
    from corpora.reading import files_of, read_corpus
    from corpora.tables import json_lines
    from postedit import views
    from serving import clients

    output = FLAGS.output and writing.output_path(FLAGS.output, writing.TAG_ENDINGS, files_of(name))
    corpus = read_corpus(name, FLAGS.encoding)
    records = clients.load(FLAGS.model, "tagger").tag_segments(corpus.segments, corpus.tokenized)
    if not output and sys.stdout.isatty():
        views.show_tags(corpus.segments, records)
        return
    records = tqdm.tqdm(records, total=len(corpus.segments), unit="segment", delay=1, disable=None)
    if output:
        writing.write_tags(records, output)
    else:
        json_lines.write(records, sys.stdout.buffer)
