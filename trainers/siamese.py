"""Trains the ranker, which orders the competing versions of a sentence.

usage: python -m trainers.siamese --data TRAILS --out RUN [flags]

After an interruption, the same command goes on from its last checkpoint.
"""

from pathlib import Path

from absl import flags

from configs import command_line, loading, ranker, reading
from export.release.data_files import Files
from trainers.run import flags as trainer_flags

FLAGS = flags.FlagValues()
flags.DEFINE_string(
    "data", None, "TRAILS with a rank or score column, or --votes.", flag_values=FLAGS, required=True
)
flags.DEFINE_string("dev", None, "Judged TRAILS to validate on; else part of --data.", flag_values=FLAGS)
command_line.define_votes(FLAGS)
trainer_flags.define(FLAGS, ranker.NAMED)


def main() -> None:
    config = loading.resolve(ranker.NAMED, FLAGS.config, FLAGS.set, FLAGS.seed)
    # The imports wait until here so that --help, and a mistake in the input, need no TensorFlow.
    from corpora.ranking.votes import read_judged

    trails = read_judged(FLAGS.data, FLAGS.votes, reading.from_flags(FLAGS))
    dev = read_judged(FLAGS.dev, None, reading.from_flags(FLAGS)) if FLAGS.dev else None
    from trainers.ranker.training import train_ranker

    files = Files(
        [FLAGS.dev] if FLAGS.dev else [FLAGS.data],
        reading.from_flags(FLAGS),
        None if FLAGS.dev else FLAGS.votes,
    )
    trainer_flags.report(
        FLAGS.out, train_ranker(trails, dev, config, Path(FLAGS.out), FLAGS.overwrite, files)
    )


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
