"""Trains a shipped tagger on its curriculum, and tunes it on the dev sets."""

import dataclasses
import itertools
import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from configs import loading
from configs.errors import UserError
from configs.tagger import NAMED, TaggerConfig
from corpora import trained_on
from corpora.segments import Corpus
from corpora.tagging import labels
from corpora.tagging.public import mlqe_pe
from export.pretrained.adapter import read_tagger
from export.pretrained.backbone import on_backbone
from export.signatures import LiveModel
from models.text.words import split_texts
from serving.clients.tagger import TaggerClient
from serving.evaluation.tagging import judge_tagger
from trainers.material import interface, rated
from trainers.material.generated import mixes
from trainers.material.generated.generator import Generator
from trainers.pretrained_tagger import curriculum, distillation, fitting
from trainers.pretrained_tagger.lessons import Lesson
from trainers.run import results
from trainers.run.stage import seed_everything
from trainers.run.start_rows import rows_of_start

# The share of wrong strings that `error_probability` is calibrated for.
WRONG_STRINGS = 1 / 7
# The sizes of these dev sets, for each of `dev_segments`.
_DEV_STRINGS, _DEV_RATED = 10, 3.5
_SEEDS_A_ROUND = 1_000


def train_preset(
    config: TaggerConfig,
    out: Path,
    size: float,
    rounds: Sequence[curriculum.Round],
    left_out: Collection[str] = (),
    teacher: str | None = None,
) -> tuple[Path, dict[str, Any]]:
    """Trains each round that is not finished into a RUN below `out`. Returns the last, with its metrics."""
    pairs = [pair for pair in mlqe_pe.PAIRS if pair not in left_out]
    # A student reads other draws of text than its teacher had.
    first_draw = len(curriculum.ROUNDS) if teacher else 0
    start = None
    for number, amounts in enumerate(rounds):
        run, own = out / f"round-{number + 1}", _settings_of(amounts, size, config)
        if not _is_finished(run, own):
            seed = config.seed + (first_draw + number) * _SEEDS_A_ROUND
            lessons = curriculum.lessons(amounts, size, seed, pairs)
            if teacher:
                lessons = distillation.taught_by(teacher, lessons, out)
            _train_round(own, run, start, lessons, dev_corpora(pairs, config))
        start = run
    return run, json.loads((run / "metrics.json").read_bytes())


def _settings_of(amounts: curriculum.Round, size: float, config: TaggerConfig) -> TaggerConfig:
    usual = NAMED["encoder"]
    if (config.encoder_steps, config.encoder_learning_rate) != (
        usual.encoder_steps,
        usual.encoder_learning_rate,
    ):
        raise UserError("--set: the curriculum sets encoder_steps and encoder_learning_rate. Use --size.")
    steps = max(round(size * amounts.steps), 1)
    return dataclasses.replace(config, encoder_steps=steps, encoder_learning_rate=amounts.learning_rate)


def _is_finished(run: Path, config: TaggerConfig) -> bool:
    if not (run / "metrics.json").exists():
        results.begin(run, overwrite=False)
        return False
    if loading.resolve(NAMED, run / "config.yaml") != config:
        raise UserError(
            f"{run}: holds a finished run of another size or other settings. Choose another --run."
        )
    return True


def _train_round(
    config: TaggerConfig, out: Path, start: Path | None, lessons: Sequence[Lesson], dev: Sequence[Corpus]
) -> None:
    learned = Corpus("curriculum", [segment for lesson in lessons for segment in lesson.segments], True)
    pooled = labels.joined(dev, split_texts)

    def trained(work: Path | None) -> results.Trained:
        seed_everything(config.seed)
        tagger = read_tagger(start) if start else on_backbone(config)
        tagger.settings, tagger.finds_errors = config, True
        # Each round trains the cost-sensitive head anew.
        tagger.head.set_weights([np.zeros_like(values) for values in tagger.head.get_weights()])
        fitting.train_encoder(tagger, lessons, [Lesson([s]) for s in pooled.segments], work)
        metrics = fitting.train_decisions(tagger, evenly_edited(lessons), dev, work)
        live = LiveModel(tagger)
        scores = judge_tagger(TaggerClient(live), pooled.sample(config.dev_segments, config.seed)).scores()
        rows = np.union1d(_rows_labelled_by_people(lessons), rows_of_start(str(start or "none")))
        return results.Trained(live, {"dev": scores, **metrics}, rows)

    data = {"train": learned.fingerprint(), "dev": pooled.fingerprint()}
    results.write_run(out, config, data, False, trained)


def evenly_edited(lessons: Sequence[Lesson]) -> Corpus:
    """The cost-sensitive head has no shift for a corpus, so it learns from the post-edits that need none."""
    even = (one for one in lessons if one.treatment.in_points and abs(one.treatment.edit_shift) < 0.3)
    return Corpus("curriculum", [segment for lesson in even for segment in lesson.segments], True)


def dev_corpora(pairs: Sequence[str], config: TaggerConfig) -> list[Corpus]:
    """Returns post-edits for the tags, and MQM ratings and another project's strings for the errors."""
    edited = [
        mlqe_pe.read_public(f"mlqe-pe/{pair}/dev").sample(config.dev_segments, config.seed) for pair in pairs
    ]
    count, rated_count = (round(share * config.dev_segments) for share in (_DEV_STRINGS, _DEV_RATED))
    parts = rated.read_rated()["dev"]
    ratings = labels.joined(
        [part.sample(rated_count // len(parts), config.seed) for part in parts], split_texts
    )
    strings = interface.dev_strings()
    mix = mixes.INTERFACE._replace(into_english=0.0, without_english=0.0)
    twins = itertools.islice(Generator(strings, mix, config.seed), count)
    lots = np.random.default_rng(config.seed).random(count) < WRONG_STRINGS
    chosen = [
        dataclasses.replace(both[int(lot)], post_edit=None, errors=None)
        for both, lot in zip(twins, lots, strict=True)
    ]
    return [
        labels.tokenized(c, split_texts)
        for c in (*edited, ratings, Corpus(interface.DEV_PROJECT, chosen, False))
    ]


def _rows_labelled_by_people(lessons: Sequence[Lesson]) -> np.ndarray:
    real = (lesson for lesson in lessons if not lesson.treatment.is_generated)
    return trained_on.hashes((s.source, s.translation) for lesson in real for s in lesson.segments)
