"""Trains the multilingual tagger by its long recipe, on real errors in interface strings and all else.

usage: python -m trainers.multilingual_long_preset --run FOLDER [--draws N] [--leave_out PAIR]... [flags]

It writes the RUN FOLDER/tagger, and leaves the package as it is. $POSTEDIT_DATA holds the corpora, and
$POSTEDIT_REPOSITORIES the projects' clones. After an interruption, the same command goes on from its last
checkpoint.
"""

import dataclasses
from pathlib import Path

from absl import flags

from configs import command_line, loading, processor
from trainers import multilingual_preset
from trainers.run import flags as trainer_flags

CONFIG = dataclasses.replace(multilingual_preset.CONFIG, encoder_learning_rate=0.0004)

FLAGS = flags.FlagValues()
flags.DEFINE_string("run", None, "The folder to train into.", flag_values=FLAGS, required=True)
flags.DEFINE_integer("draws", 40, "How long to train, in draws of about 1,000 steps.", 1, flag_values=FLAGS)
flags.DEFINE_multi_string("leave_out", [], "A pair of MLQE-PE not to train or tune on.", flag_values=FLAGS)
flags.DEFINE_multi_string("set", [], "KEY=VALUE: changes one setting. Repeatable.", flag_values=FLAGS)


def main() -> None:
    config = loading.resolve({"preset": CONFIG}, "preset", FLAGS.set)
    processor.prepare(config)
    from trainers.pretrained_tagger.long_run.training import train_long_run

    metrics = train_long_run(config, Path(FLAGS.run), FLAGS.draws, FLAGS.leave_out)
    trainer_flags.report(str(Path(FLAGS.run, "tagger")), metrics)


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
