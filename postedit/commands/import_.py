"""Builds TRAILS from the edit histories in Weblate, XLIFF or git.

usage: postedit import FILE... [--output TRAILS]

FILE is a saved page of Weblate's /api/changes/ or /api/units/ (.json; give both kinds), an XLIFF file
with earlier versions, or any localisation file in a git clone. Without --output, it writes CSV to standard
output.
"""

import sys
from pathlib import Path

from absl import flags

from configs import reading

ARGUMENTS = ["FILE..."]
FLAGS = flags.FlagValues()
flags.DEFINE_string("output", None, "A .csv, .tsv, .jsonl or .xlsx file.", flag_values=FLAGS)
reading.define(FLAGS)


def main(*names: str) -> None:
    from corpora import files, histories, tables

    output = FLAGS.output and files.output_path(FLAGS.output, tables.ENDINGS, names)
    frame = histories.import_trails(list(map(Path, names)), reading.from_flags(FLAGS))
    if output:
        tables.write_table(frame, output)
    else:
        tables.separated.write(tables.as_rows(frame), sys.stdout.buffer)
