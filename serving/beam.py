"""Tags segments or ranks versions on Apache Beam. It needs the `beam` extra.

usage: python -m serving.beam --input GLOB --model MODEL --output PREFIX [Beam's own flags]

It reads .jsonl or .parquet files, and writes PREFIX-00000-of-N.jsonl, or Parquet if PREFIX ends in .parquet.
Bad rows go to PREFIX.rejected-00000-of-N.jsonl with their reason. With no --runner, it runs here.
"""

import importlib.util
import json

from absl import flags

from configs import command_line
from configs.errors import UserError

ARGUMENTS = [command_line.OTHER_FLAGS]
FLAGS = flags.FlagValues()
flags.DEFINE_string("input", None, "A file, or a quoted pattern of files.", flag_values=FLAGS, required=True)
flags.DEFINE_string(
    "model", None, f"Every worker must reach it: {command_line.MODEL}.", flag_values=FLAGS, required=True
)
flags.DEFINE_string(
    "output", None, "What the names of the shards start with.", flag_values=FLAGS, required=True
)
flags.DEFINE_bool(
    "tokenized", False, "A tagger's text is already split into words at spaces.", flag_values=FLAGS
)


def main(*beam_flags: str) -> None:
    if not importlib.util.find_spec("apache_beam"):
        raise UserError(
            "Apache Beam is not installed. Install postedit with its extra: pip install '.[beam]'."
        )
    from serving.batch import pipeline

    print(json.dumps(pipeline.run(FLAGS.input, FLAGS.model, FLAGS.output, FLAGS.tokenized, beam_flags)))


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__, ARGUMENTS)
