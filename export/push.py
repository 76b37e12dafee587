"""Validates a RUN's export, compares it with the version now served, and makes it the next version.

usage: python -m export.push RUN --to BASE_PATH [--data CORPUS|TRAILS] [--force]

Without --data, the two are compared on the rows of their own data that neither was trained on.
A refused model ends with exit status 1, and the versions stay as they were.
"""

import sys
from pathlib import Path

from absl import flags

from configs import command_line, reading

ARGUMENTS = ["RUN"]
FLAGS = flags.FlagValues()
flags.DEFINE_string("to", None, "The base path that the server watches.", flag_values=FLAGS, required=True)
flags.DEFINE_string("data", None, "Labelled data that neither model was trained on.", flag_values=FLAGS)
flags.DEFINE_float("tolerance", 0.01, "How far the metric may fall overall.", 0, flag_values=FLAGS)
flags.DEFINE_float("slice_tolerance", 0.03, "How far it may fall in one slice.", 0, flag_values=FLAGS)
flags.DEFINE_bool("force", False, "Push even if there is nothing to compare on.", flag_values=FLAGS)
command_line.define_votes(FLAGS)
reading.define(FLAGS)


@command_line.gate()
def main(run: str) -> int:
    from export.release import pipeline

    tolerance = pipeline.Tolerance(FLAGS.tolerance, FLAGS.slice_tolerance)
    data = pipeline.Files([FLAGS.data], reading.from_flags(FLAGS), FLAGS.votes) if FLAGS.data else None
    try:
        version = pipeline.push(run, Path(FLAGS.to), data, tolerance, FLAGS.force)
    except pipeline.Refused as refusal:
        print(f"Refused {run}: {refusal}", file=sys.stderr)
        return 1
    print(f"Pushed {run} as {Path(FLAGS.to, str(version))}")
    return 0


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__, ARGUMENTS)
