"""Rebuilds the `crowd` ranker from simulated crowds over the text of MLQE-PE.

usage: python -m trainers.crowd_preset [--out RUN]

It knows no workers, times or ratings, and has seen no real judgement.
"""

import dataclasses
import shutil
import tempfile
from pathlib import Path

from absl import flags

from configs import command_line, ranker
from serving import locations
from trainers.run import flags as trainer_flags

# Strong penalties spread the weight over all the features that agree, where a close fit would play them
# against each other in ways that hold only in the simulation.
CONFIG = dataclasses.replace(ranker.NAMED["default"], workers=False, keep="last", l2=5000.0, tower_l2=100.0)
# For each pair of languages and shape of crowd; and in all, those that meet with harm.
SENTENCES, HARMED = 150, 6000

FLAGS = flags.FlagValues()
flags.DEFINE_string(
    "out", None, "The RUN folder to write; else the package's own is replaced.", flag_values=FLAGS
)


def main() -> None:
    from trainers.ranker import curriculum
    from trainers.ranker.training import train_ranker

    trails = curriculum.joined(
        [*curriculum.crowds("train", SENTENCES), curriculum.harmed_sentences("train", HARMED)]
    )
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(FLAGS.out or scratch)
        metrics = train_ranker(trails, None, CONFIG, out)
        if not FLAGS.out:
            out = locations.PRESETS / locations.SMALL_RANKER
            shutil.rmtree(out, ignore_errors=True)
            shutil.copytree(scratch, out, ignore=shutil.ignore_patterns("logs"))
    trainer_flags.report(str(out), metrics)


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
