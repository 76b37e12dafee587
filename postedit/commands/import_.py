"""Builds TRAILS from the edit histories in Weblate, XLIFF, git or a review.

usage: postedit import FILE... [--output TRAILS]

FILE is a saved page of Weblate's /api/changes/ or /api/units/ (.json; give both kinds), an XLIFF file
with earlier versions, or any localisation file in a git clone. It may also be the store of `postedit review`.
Without --output, it writes CSV to standard output.
"""

import sys
from pathlib import Path

from absl import flags

from configs import reading
from configs.errors import UserError

ARGUMENTS = ["FILE..."]
FLAGS = flags.FlagValues()
flags.DEFINE_string("output", None, "A .csv, .tsv, .jsonl or .xlsx file.", flag_values=FLAGS)
flags.DEFINE_bool(
    "post_edits", False, "Of a review's store, write the CORPUS in place of TRAILS.", flag_values=FLAGS
)
reading.define(FLAGS)


def main(*names: str) -> None:
    from corpora import files, histories, tables

    output = FLAGS.output and files.output_path(FLAGS.output, tables.ENDINGS, names)
    paths = list(map(Path, names))
    if [path.suffix.lower() for path in paths] == [tables.review_store.ENDING]:
        frame = tables.read_table(paths[0], ["post_edit" if FLAGS.post_edits else "sentence_id"]).frame
    elif FLAGS.post_edits:
        raise UserError("--post_edits is for one store of postedit review. Give that alone.")
    else:
        frame = histories.import_trails(paths, reading.from_flags(FLAGS))
    if output:
        tables.write_table(frame, output)
    else:
        tables.separated.write(tables.as_rows(frame), sys.stdout.buffer)
