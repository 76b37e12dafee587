"""Runs TensorFlow's saved_model_cli with the ops that any export of postedit needs.

usage: python -m export.inspect show --dir MODEL --all
       python -m export.inspect run --dir MODEL --tag_set serve --signature_def serving_default --input_exprs
       ...

MODEL may also be a RUN folder, a base path or a preset's name. The other flags are saved_model_cli's own.
"""

import re
import sys

from absl import flags

from configs import command_line
from configs.errors import UserError
from serving import locations

ARGUMENTS = ["show or run", command_line.OTHER_FLAGS]
FLAGS = flags.FlagValues()
flags.DEFINE_string(
    "dir", None, "A SavedModel, a RUN folder, a base path or a preset.", flag_values=FLAGS, required=True
)


def main(*words: str) -> None:
    if not re.fullmatch("show|run|scan", words[0]):
        raise UserError(f"unknown action {words[0]!r}. Give show, run or scan.")
    path = locations.saved_model(FLAGS.dir)
    from tensorflow.python.tools import saved_model_cli

    from serving.runners import graphs

    graphs.register_ops(graphs.meta_graph(path))
    sys.argv = ["saved_model_cli", *words, "--dir", str(path)]
    saved_model_cli.main()


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__, ARGUMENTS)
