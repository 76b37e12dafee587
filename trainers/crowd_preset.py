"""Rebuilds the shipped ranker from simulated crowds over MLQE-PE's training text.

usage: python -m trainers.crowd_preset [--out RUN]

It reads no worker ids, times or ratings, and has seen no real judgement.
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
CONFIG = dataclasses.replace(
    ranker.NAMED["default"], workers=False, times_and_ratings=False, keep="last", l2=5000.0, tower_l2=100.0
)
SENTENCES = 150
# Real histories differ, so the ranker meets several kinds: the paper's workflow, many separate edits of
# one translation, competing translations with few edits, and long chains. In some, edits often do harm.
SHAPES = (
    {"machines": 2, "rounds": 4, "rewording": 0.03},
    {"machines": 1, "rounds": 12, "go_on": 0.95, "independent": 1.0, "rewording": 0.05, "slips": 1.0},
    {"machines": 4, "rounds": 8, "go_on": 0.8, "independent": 1.0, "rewording": 0.2, "rating_noise": 3.0},
    {"machines": 1, "rounds": 6, "go_on": 0.7, "rating_noise": 2.0, "slips": 0.6},
)

FLAGS = flags.FlagValues()
flags.DEFINE_string(
    "out", None, "The RUN folder to write; else the package's own is replaced.", flag_values=FLAGS
)


def main() -> None:
    import pandas as pd

    from corpora.ranking import trails
    from corpora.ranking.simulation import Crowd, simulate
    from corpora.tagging.public.mlqe_pe import PAIRS, read_public
    from corpora.tagging.segments import Segment, detokenised
    from trainers.ranker.training import train_ranker

    frames: list[pd.DataFrame] = []
    for pair in PAIRS:
        read = read_public(f"mlqe-pe/{pair}/train")
        texts = (
            (s.id, *map(detokenised, (s.source, s.translation, s.post_edit or ""))) for s in read.segments
        )
        corpus = read.having(Segment(*fields) for fields in texts)  # type: ignore[arg-type]
        for shape in SHAPES:
            crowd = Crowd(SENTENCES, ranked_share=1.0, expert_noise=0.15, **shape)  # type: ignore[arg-type]
            frame = simulate(corpus, crowd, seed=len(frames))
            names = ["sentence_id", "translation_id", "parent_id"]
            frame[names] = frame[names].map(lambda name: f"{len(frames)}-{name}", na_action="ignore")
            frames.append(frame)
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(FLAGS.out or scratch)
        metrics = train_ranker(trails.from_frame(pd.concat(frames, ignore_index=True)), None, CONFIG, out)
        if not FLAGS.out:
            out = locations.PRESETS / locations.DEFAULT_RANKER
            shutil.rmtree(out, ignore_errors=True)
            shutil.copytree(scratch, out, ignore=shutil.ignore_patterns("logs"))
    trainer_flags.report(str(out), metrics)


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__)
