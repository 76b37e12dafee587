"""Trains the tagger, which marks the words of a translation that need editing.

usage: python -m trainers.vdagger --train CORPUS... [--dev CORPUS]... --out RUN [flags]

After an interruption, the same command goes on from its last checkpoint.
"""

from pathlib import Path

from absl import flags

from configs import command_line, loading, processor, reading, tagger
from export.release.data_files import Files
from trainers.run import flags as trainer_flags

FLAGS = flags.FlagValues()
flags.DEFINE_multi_string(
    "train", None, "A CORPUS with tags or post-edits. Repeatable.", flag_values=FLAGS, required=True
)
flags.DEFINE_multi_string(
    "dev", [], "A CORPUS to choose and calibrate on; else part of --train. Repeatable.", flag_values=FLAGS
)
trainer_flags.define(FLAGS, tagger.NAMED)


def main() -> None:
    config = loading.resolve(tagger.NAMED, FLAGS.config, FLAGS.set, FLAGS.seed)
    # The imports wait until here so that --help, and a mistake in the input, need no TensorFlow.
    from corpora.tagging.reading import read_corpus

    train, dev = (
        [read_corpus(name, reading.from_flags(FLAGS)) for name in names] for names in (FLAGS.train, FLAGS.dev)
    )
    processor.prepare(config)
    from trainers.tagger_training import train_tagger

    files = Files([*FLAGS.train, *FLAGS.dev], reading.from_flags(FLAGS))
    trainer_flags.report(FLAGS.out, train_tagger(train, dev, config, Path(FLAGS.out), FLAGS.overwrite, files))


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
