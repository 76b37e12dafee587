"""Rebuilds the default ranker over the shipped tagger, from public ratings and simulated crowds.

usage: python -m trainers.multilingual_ranker_preset --run RUN

It trains into RUN, and then replaces the package's preset with the weights of RUN.
"""

import dataclasses
from pathlib import Path

from absl import flags

from configs import command_line, ranker
from serving import locations
from trainers.run import flags as trainer_flags

# Much of its text is simulated, and weights that are held near zero carry over best to real histories.
CONFIG = dataclasses.replace(
    ranker.NAMED["default"], workers=False, hter_from=locations.DEFAULT_TAGGER, l2=500.0, keep="last"
)

FLAGS = flags.FlagValues()
flags.DEFINE_string("run", None, "The RUN folder to train into.", flag_values=FLAGS, required=True)


def main() -> None:
    from export.pretrained.ranker_adapter import write_ranker_preset
    from trainers.ranker.preset import train_preset

    metrics = train_preset(CONFIG, Path(FLAGS.run))
    write_ranker_preset(Path(FLAGS.run), locations.PRESETS / locations.DEFAULT_RANKER)
    trainer_flags.report(FLAGS.run, metrics)


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
