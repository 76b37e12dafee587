"""Trains the tagger from its backbone on one draw after another, in one run that resumes."""

import dataclasses
import functools
import logging
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from configs.tagger import TaggerConfig
from corpora.segments import Corpus, Segment
from corpora.tagging import labels
from corpora.tagging.public import mlqe_pe
from export.pretrained.backbone import on_backbone
from export.signatures import LiveModel
from models.pretrained_tagger import PretrainedTagger
from models.text.words import split_texts
from serving.clients.tagger import TaggerClient
from serving.evaluation.tagging import judge_tagger
from trainers.pretrained_tagger import adaptation, fitting, preset
from trainers.pretrained_tagger.encoding import Encoder
from trainers.pretrained_tagger.lessons import Batch, Lesson, epochs
from trainers.pretrained_tagger.long_run.draws import STEPS_A_DRAW, Draws
from trainers.pretrained_tagger.long_run.progress import Progress
from trainers.run import results
from trainers.run.stage import seed_everything

_CHECKPOINTS_A_DRAW = 25
_DRAWS_A_DEV_FIGURE = 2
# In draws.
_WARM_UP = 0.3
_log = logging.getLogger("postedit")


def train_long_run(
    config: TaggerConfig, folder: Path, count: int, left_out: Collection[str]
) -> dict[str, Any]:
    """Trains on `count` draws into the RUN `folder/tagger`, and returns its metrics."""
    out, catalogues = folder / "tagger", folder / "catalogues"
    results.begin(out, overwrite=False)
    config = dataclasses.replace(config, encoder_steps=count * STEPS_A_DRAW)
    pairs = [pair for pair in mlqe_pe.PAIRS if pair not in left_out]
    _log.info("Reading the corpora.")
    draws, progress = Draws(pairs, config.seed, catalogues), Progress(pairs, catalogues)

    def trained(work: Path | None) -> results.Trained:
        seed_everything(config.seed)
        tagger = on_backbone(config)
        tagger.finds_errors = True
        history = learn(tagger, draws.lessons, count, progress.figures, work)
        dev = [*preset.dev_corpora(pairs, config), progress.strings]
        metrics = fitting.train_decisions(tagger, preset.evenly_edited(draws.post_edits), dev, work)
        live = LiveModel(tagger)
        pooled = labels.joined(dev, split_texts).sample(config.dev_segments, config.seed)
        scores = judge_tagger(TaggerClient(live), pooled).scores()
        return results.Trained(live, {"dev": scores, "draws": history, **metrics}, draws.labelled_rows())

    # The first draw stands for all: a checkpoint is refused if the code now draws anything else.
    first = Corpus("", _first_draw(draws), True)
    train = first.fingerprint() | {"segments": count * len(first.segments)}
    return results.write_run(
        out, config, {"train": train, "dev": progress.strings.fingerprint()}, False, trained
    )


def _first_draw(draws: Draws) -> list[Segment]:
    found = []
    for name, lessons in draws.parts(0).items():
        segments = [segment for lesson in lessons for segment in lesson.segments]
        size = sum(len(segment.source) + len(segment.translation) for segment in segments)
        _log.info("%s: %d segments and %d characters in a draw.", name, len(segments), size)
        found += segments
    return found


def learn(
    tagger: PretrainedTagger,
    draw: Callable[[int], Sequence[Lesson]],
    count: int,
    figures: Callable[[Encoder], dict[str, float]],
    folder: Path | None,
) -> list[dict[str, float]]:
    """Trains the encoder and its heads at a rate that falls to zero. Returns the dev figures on the way."""
    config = tagger.settings

    @functools.lru_cache(maxsize=1)
    def batched(number: int) -> tuple[Sequence[Lesson], list[np.ndarray]]:
        lessons = draw(number)
        batches = next(epochs(tagger, lessons))
        _log.info("Draw %d has %d steps.", number + 1, len(batches))
        return lessons, batches

    def inputs(lessons: Sequence[Lesson], rows: np.ndarray) -> list[Batch]:
        return [Batch.of([lessons[row] for row in rows])]

    adaptation.standardise(tagger, batched(0)[0])
    descent, stage = adaptation.begin(tagger, count * _CHECKPOINTS_A_DRAW, folder)
    encode = Encoder(tagger)
    for checkpoint in stage.remaining():
        number, part = divmod(checkpoint - 1, _CHECKPOINTS_A_DRAW)
        lessons, batches = batched(number)
        losses = []
        for step in np.array_split(np.arange(len(batches)), _CHECKPOINTS_A_DRAW)[part]:
            done = number + (step + 0.5) / len(batches)
            rate = config.encoder_learning_rate * min(done / _WARM_UP, 1 - done / count)
            losses.append(
                descent.step(batches[step], functools.partial(inputs, lessons), config.batch_pieces, rate)
            )
        scores = {"train_loss": float(np.mean(losses))}
        if not np.isfinite(scores["train_loss"]):
            raise FloatingPointError(
                f"The loss is not finite in draw {number + 1}. The last checkpoint is sound."
            )
        is_due = number % _DRAWS_A_DEV_FIGURE == 0 or number == count - 1
        if is_due and part == _CHECKPOINTS_A_DRAW - 1:
            scores |= figures(encode)
            shown = ", ".join(f"{name} {value:.3f}" for name, value in scores.items())
            _log.info("Draw %d of %d: %s.", number + 1, count, shown)
            scores["draw"] = number + 1
        stage.record(scores, checkpoint)
    tagger.transformer.set_merged(True)
    return [scores for scores in stage.history if "draw" in scores]
