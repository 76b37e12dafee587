"""Rebuilds the shipped tagger from the seven training sets of MLQE-PE.

usage: python -m trainers.multilingual_preset --run RUN [--leave_out PAIR] [--set KEY=VALUE]...

It trains into RUN, and then replaces the package's adapter with that of RUN. With --leave_out or --set,
the package stays as it is. After an interruption, the same command goes on from its last checkpoint.
"""

import dataclasses
import random
from collections.abc import Sequence
from pathlib import Path

from absl import flags

from configs import command_line, loading, processor, tagger
from corpora.tagging.public import PAIRS, read_links, read_public
from corpora.tagging.segments import Corpus
from serving import locations
from trainers.run import flags as trainer_flags

CONFIG = dataclasses.replace(
    tagger.NAMED["encoder"],
    start_from="none",
    batch_pieces=1200,
    encoder_steps=4400,
    head_segments=5000,
    loss="corpus_mcc",
    metric="mcc",
)
# The share of segments that are split as raw text, and not as Moses split them.
RAW_SHARE = 0.4

FLAGS = flags.FlagValues()
flags.DEFINE_string("run", None, "The RUN folder to train into.", flag_values=FLAGS, required=True)
flags.DEFINE_enum("leave_out", None, PAIRS, "A language pair not to train or tune on.", flag_values=FLAGS)
flags.DEFINE_multi_string("set", [], "KEY=VALUE: changes one setting. Repeatable.", flag_values=FLAGS)


def training_data(pairs: Sequence[str]) -> list[Corpus]:
    """Returns each pair's training set with the segments generated from it, some of them in raw form."""
    from corpora.tagging import generated
    from models.text.words import split_texts

    corpora = []
    for pair in pairs:
        name, seed = f"mlqe-pe/{pair}/train", PAIRS.index(pair)
        corpus = read_public(name)
        segments = [*corpus.segments, *generated.generate(corpus, read_links(name), seed)]
        random.Random(seed).shuffle(segments)
        raw = round(RAW_SHARE * len(segments))
        corpora.append(corpus.having([*generated.resplit(segments[:raw], split_texts), *segments[raw:]]))
    return corpora


def main() -> None:
    config = loading.resolve({"preset": CONFIG}, "preset", FLAGS.set)
    processor.prepare(config)
    from export.pretrained.adapter import write_preset
    from trainers.tagging.training import train_tagger

    pairs = [pair for pair in PAIRS if pair != FLAGS.leave_out]
    dev = [read_public(f"mlqe-pe/{pair}/dev") for pair in pairs]
    metrics = train_tagger(training_data(pairs), dev, config, Path(FLAGS.run))
    if not FLAGS.leave_out and not FLAGS.set:
        write_preset(Path(FLAGS.run), locations.PRESETS / locations.DEFAULT_TAGGER)
    trainer_flags.report(FLAGS.run, metrics)


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
