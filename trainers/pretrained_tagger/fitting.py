"""Trains the tagger on a pretrained encoder: LoRA, then V-DAGGER on the frozen outputs, then thresholds."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import scipy.stats

from configs.errors import UserError
from configs.tagger import TaggerConfig
from corpora.segments import Corpus, Segment
from corpora.tagging import labels
from export.pretrained import adapter
from export.signatures import LiveModel
from models.pretrained_tagger import PretrainedTagger
from models.text.words import split_texts
from serving.clients.tagger import TaggerClient
from serving.evaluation.tagging import judge_tagger
from trainers.pretrained_tagger import adaptation, rehearsal, selection, starting, thresholds
from trainers.pretrained_tagger.encoding import Encoder
from trainers.pretrained_tagger.guard import Guard, Lost
from trainers.pretrained_tagger.lessons import Lesson, Treatment, lessons_of
from trainers.pretrained_tagger.thresholds import Dev
from trainers.run.stage import seed_everything
from trainers.tagging import calibration
from trainers.tagging.classifier import Classifier, Instances
from trainers.tagging.imitation import imitate

# All the windows of a segment are trained on at once, with about 0.6 MB for each of their pieces.
_LONGEST = 4_000
# What a trained cost-sensitive head is worth, in BAD words of a new corpus.
_HEAD_PRIOR = 2_000
# Fewer held-out segments cannot show that a fine-tuning helped.
_LEAST_HELD_OUT = 10
_MOST_BY_CHANCE = 0.05
_log = logging.getLogger("postedit")


def fit(
    train: Corpus, dev: Sequence[Corpus], config: TaggerConfig, folder: Path | None = None
) -> tuple[PretrainedTagger, dict[str, Any]]:
    """Trains on labelled corpora, and returns the tagger with the metrics of its stages.

    A fine-tuned tagger gets its start's weights back, unless it is better on `dev` and passes the guard.
    """
    # HTER is slow to derive, so it waits until a large corpus is cut to what the steps can read.
    train = train.sample(
        max(config.encoder_steps * config.batch_pieces // 20, config.head_segments), config.seed
    )
    train = labels.labelled(train, split_texts, ignore_case=config.ignore_case)
    train, *dev = (labels.tokenized(corpus, split_texts) for corpus in (train, *dev))
    dev = [corpus.sample(config.dev_segments, config.seed) for corpus in dev]
    if not any(map(_fits, train.segments)):
        raise UserError(
            f"{train.name}: every segment is over {_LONGEST:,} characters. Split them into sentences."
        )
    seed_everything(config.seed)
    tagger = starting.start_of(config)
    if config.start_from != "none":
        return tagger, _fine_tune(tagger, train, dev, folder)
    tagger.finds_errors = _has_verdicts(train)
    lessons, dev_lessons = _lessons(train, dev, Treatment(), config.seed)
    train_encoder(tagger, lessons, dev_lessons, folder)
    return tagger, train_decisions(tagger, train, dev, folder)


def _fine_tune(
    tagger: PretrainedTagger, train: Corpus, dev: Sequence[Corpus], folder: Path | None
) -> dict[str, Any]:
    weights, found_errors = adapter.learned_values(tagger), tagger.finds_errors
    guard = Guard(tagger) if found_errors else None
    lessons, dev_lessons = _lessons(train, dev, selection.treatment(tagger, train), tagger.settings.seed)
    before = _merits(tagger, dev, dev_lessons)
    if guard:
        lessons = rehearsal.with_opinions(tagger, lessons, guard.rehearsed)
    tagger.finds_errors |= _has_verdicts(train)

    train_encoder(tagger, lessons, dev_lessons, folder)
    if guard:
        guard.restore_calibration(tagger)
    sampled = train.having(segment for segment in train.segments if not segment.selected)
    metrics = train_decisions(tagger, sampled, selection.sampled(dev), folder)

    after = _merits(tagger, dev, dev_lessons)
    lost = guard.lost(tagger) if guard else None
    objection = _objection(before, after, sum(len(corpus.segments) for corpus in dev), lost)
    if objection:
        _log.warning("Starting from %s, %s", Path(tagger.settings.start_from).name, objection)
        adapter.assign(tagger, weights)
        tagger.transformer.set_merged(True)
        tagger.finds_errors = found_errors
    return metrics | {
        "kept_start": bool(objection),
        "start": before,
        "fine_tuned": after,
        "guard": lost._asdict() if lost else None,
    }


def _objection(before: dict[str, float], after: dict[str, float], held_out: int, lost: Lost | None) -> str:
    """Returns why the start is to be kept, or nothing."""
    if held_out < _LEAST_HELD_OUT:
        return (
            f"{held_out} held-out segments cannot show that fine-tuning helped, so the RUN keeps its "
            f"weights. It takes at least {_LEAST_HELD_OUT}: label more rows."
        )
    if lost and lost.is_too_much:
        return (
            f"fine-tuning missed {lost.missed} of {lost.errors} plain errors that the start finds, and "
            f"flagged {lost.false_alarms} of {lost.right} right translations that it passes, so the RUN "
            "keeps its weights. Check the labels, and add rows that nothing was suspected of."
        )
    # The loss is the steadier of the two on a small dev set, and the metric is what the user asked for.
    is_better = after["loss"] < before["loss"] and not after["metric"] < before["metric"]
    if not is_better or after["by_chance"] > _MOST_BY_CHANCE:
        return (
            f"the {held_out} held-out segments do not show that fine-tuning helped, so the RUN keeps its "
            "weights."
        )
    return ""


def train_encoder(
    tagger: PretrainedTagger, lessons: Sequence[Lesson], dev_lessons: Sequence[Lesson], folder: Path | None
) -> None:
    tagger.transformer.set_merged(False)
    adaptation.standardise(tagger, lessons)
    adaptation.adapt(tagger, lessons, dev_lessons, folder)
    tagger.transformer.set_merged(True)


def train_decisions(
    tagger: PretrainedTagger, train: Corpus, dev: Sequence[Corpus], folder: Path | None
) -> dict[str, Any]:
    """The cost-sensitive head learns from the tags of `train`, and `dev` sets the thresholds."""
    if not dev:
        return {}
    config = tagger.settings
    is_new = config.start_from == "none"
    encode = Encoder(tagger)
    tagged = train.having(s for s in train.segments if s.tags).sample(config.head_segments, config.seed)
    train_words = Dev(tagged, encode(tagged.segments)).words()
    encoded = [Dev(corpus, encode(corpus.segments)) for corpus in dev]
    dev_words = Instances.joined([one.words() for one in encoded])
    classifier, metrics = Classifier(tagger.head, config, train_words), {}
    if is_new:
        classifier.warm_start()
    if len(train_words.gold) and len(dev_words.gold):
        start = tagger.head.get_weights()
        stage = imitate(classifier, train_words, dev_words, config, folder)
        trust = 1.0 if is_new else calibration.trust(train_words.gold, _HEAD_PRIOR)
        for variable, before in zip(tagger.head.weights, start, strict=True):
            variable.assign(before + trust * (variable.numpy() - before))
        metrics = {"best_iteration": stage.best_step, "iterations": stage.history}
    thresholds.tune(tagger, classifier, encoded, thresholds.UNTRAINED if is_new else thresholds.TRAINED)
    return metrics


def _fits(segment: Segment) -> bool:
    return len(segment.source) + len(segment.translation) <= _LONGEST


def _has_verdicts(corpus: Corpus) -> bool:
    return any(segment.wrong is not None for segment in corpus.segments)


def _lessons(
    train: Corpus, dev: Sequence[Corpus], of_selected: Treatment, seed: int
) -> tuple[list[Lesson], list[Lesson]]:
    """Returns the lessons of `train`, and those of `dev`."""

    def lessons(segments: Sequence[Segment]) -> list[Lesson]:
        found: list[Lesson] = []
        for is_selected, treatment in ((False, Treatment()), (True, of_selected)):
            own = (s for s in segments if s.selected == is_selected and _fits(s))
            found += lessons_of(own, treatment, np.random.default_rng(seed))
        return found

    learned = lessons(train.segments)
    return learned, lessons([segment for corpus in dev for segment in corpus.segments]) or learned


def _merits(tagger: PretrainedTagger, dev: Sequence[Corpus], lessons: Sequence[Lesson]) -> dict[str, float]:
    """Where verdicts decide, `by_chance` is how often guessing would reach the metric. Else it is NaN."""
    judged = judge_tagger(TaggerClient(LiveModel(tagger)), labels.joined(dev, split_texts))
    headline = judged.headline(tagger.settings.metric)
    by_chance = math.nan
    if headline == "auc":
        wrong, alarms = judged.columns["wrong"].T
        by_chance = scipy.stats.mannwhitneyu(
            alarms[wrong >= 0.5], alarms[wrong < 0.5], alternative="greater"
        ).pvalue
    return {
        "loss": adaptation.DevLoss(tagger, lessons)(),
        "metric": judged.scores()[headline],
        "by_chance": float(by_chance),
    }
