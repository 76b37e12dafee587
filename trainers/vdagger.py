"""Trains the tagger, which marks the words of a translation that need editing.

usage: python -m trainers.vdagger --train CORPUS [--dev CORPUS] --out RUN [flags]

After an interruption, the same command goes on from its last checkpoint.
"""

from pathlib import Path

from absl import flags

from configs import command_line, loading, tagger
from trainers import flags as trainer_flags

FLAGS = flags.FlagValues()
flags.DEFINE_string("train", None, "A CORPUS with tags or post-edits.", flag_values=FLAGS, required=True)
flags.DEFINE_string(
    "dev", None, "A CORPUS to choose and calibrate on; else part of --train.", flag_values=FLAGS
)
trainer_flags.define(FLAGS, tagger.NAMED)


def main() -> None:
    config = loading.resolve(tagger.NAMED, FLAGS.config, FLAGS.set, FLAGS.seed)
    # The imports wait until here so that --help, and a mistake in the input, need no TensorFlow.
    from corpora.reading import read_corpus

    train = read_corpus(FLAGS.train, FLAGS.encoding)
    dev = read_corpus(FLAGS.dev, FLAGS.encoding) if FLAGS.dev else None
    from trainers.tagger import train_tagger

    trainer_flags.report(FLAGS.out, train_tagger(train, dev, config, Path(FLAGS.out), FLAGS.overwrite))


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
