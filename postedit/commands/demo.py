"""Shows the shipped tagger, then trains both models, serves them and queries them.

usage: postedit demo [--data mlqe-pe/ro-en] [--out FOLDER] [--nopreset]
"""

import tempfile
from pathlib import Path

from absl import flags

ARGUMENTS: list[str] = []
FLAGS = flags.FlagValues()
flags.DEFINE_string(
    "data", None, "mlqe-pe/PAIR, or a CORPUS; else a model-written example.", flag_values=FLAGS
)
flags.DEFINE_string(
    "out", None, "A folder to keep the two runs in; else they are removed.", flag_values=FLAGS
)
flags.DEFINE_bool("preset", True, "Show the shipped tagger, which downloads 1.9 GB.", flag_values=FLAGS)


def main() -> None:
    from postedit import demo

    train, dev = demo.corpora(FLAGS.data)
    if FLAGS.preset:
        demo.show_preset()
    with tempfile.TemporaryDirectory() as scratch:
        demo.play(train, dev, Path(FLAGS.out or scratch).absolute())
