"""Rebuilds the small shipped tagger, which learns from the default one and from its corpora.

usage: python -m trainers.multilingual_small_preset --run FOLDER [--size TIMES] [--set KEY=VALUE]...

It trains into a RUN below --run, and then replaces the package's adapter. With --set or a size below 1, the
package stays as it is. After an interruption, the same command goes on from its last checkpoint.
"""

import dataclasses
from pathlib import Path

from configs import command_line, loading, processor
from serving import locations
from trainers import multilingual_preset
from trainers.run import flags as trainer_flags

CONFIG = dataclasses.replace(
    multilingual_preset.CONFIG,
    backbone="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    layers=9,
    adapted_layers=9,
    encoder_epochs=2,
)

FLAGS = multilingual_preset.preset_flags()


def main() -> None:
    config = loading.resolve({"preset": CONFIG}, "preset", FLAGS.set)
    processor.prepare(config)
    from export.pretrained.adapter import write_preset
    from trainers.pretrained_tagger import curriculum, preset

    run, metrics = preset.train_preset(
        config, Path(FLAGS.run), FLAGS.size, [curriculum.DISTILLATION], teacher=locations.DEFAULT_TAGGER
    )
    if FLAGS.size >= 1 and not FLAGS.set:
        write_preset(run, locations.PRESETS / locations.SMALL_TAGGER)
    trainer_flags.report(str(run), metrics)


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
