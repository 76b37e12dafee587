"""Rebuilds the shipped tagger from public corpora, each pinned by hash.

usage: python -m trainers.multilingual_preset --run FOLDER [--size TIMES] [--leave_out PAIR]... [flags]

It trains each round into a RUN of its own below --run, and then replaces the package's adapter with that of
the last. With --rounds, --leave_out, --set or a size below 1, the package stays as it is. After an
interruption, the same command goes on from its last checkpoint.
"""

import dataclasses
from pathlib import Path

from absl import flags

from configs import command_line, loading, processor, tagger
from serving import locations
from trainers.run import flags as trainer_flags

CONFIG = dataclasses.replace(
    tagger.NAMED["encoder"],
    start_from="none",
    batch_pieces=1000,
    encoder_epochs=1,
    head_segments=2000,
    dev_segments=400,
    loss="corpus_mcc",
    metric="mcc",
)


def preset_flags() -> flags.FlagValues:
    """Returns the flags that both shipped taggers are rebuilt with."""
    own = flags.FlagValues()
    flags.DEFINE_string("run", None, "The folder to train into.", flag_values=own, required=True)
    flags.DEFINE_float(
        "size", 1.0, "How much text to train on, where the shipped tagger had 1.", 0.001, flag_values=own
    )
    flags.DEFINE_multi_string("set", [], "KEY=VALUE: changes one setting. Repeatable.", flag_values=own)
    return own


FLAGS = preset_flags()
flags.DEFINE_integer("rounds", 2, "How many of the rounds to train.", 1, 2, flag_values=FLAGS)
flags.DEFINE_multi_string("leave_out", [], "A pair of MLQE-PE not to train or tune on.", flag_values=FLAGS)


def main() -> None:
    config = loading.resolve({"preset": CONFIG}, "preset", FLAGS.set)
    processor.prepare(config)
    from export.pretrained.adapter import write_preset
    from trainers.pretrained_tagger import curriculum, preset

    rounds = curriculum.ROUNDS[: FLAGS.rounds]
    run, metrics = preset.train_preset(config, Path(FLAGS.run), FLAGS.size, rounds, FLAGS.leave_out)
    if FLAGS.size >= 1 and not (FLAGS.leave_out or FLAGS.set or FLAGS["rounds"].present):
        write_preset(run, locations.PRESETS / locations.DEFAULT_TAGGER)
    trainer_flags.report(str(run), metrics)


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
