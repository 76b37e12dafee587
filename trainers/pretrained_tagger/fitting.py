"""Trains the tagger on a pretrained encoder: LoRA, then V-DAGGER on the frozen outputs, then thresholds."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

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
from trainers.pretrained_tagger import adaptation, rehearsal, starting, thresholds
from trainers.pretrained_tagger.encoding import Encoder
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
_log = logging.getLogger("postedit")


def fit(
    train: Corpus, dev: Sequence[Corpus], config: TaggerConfig, folder: Path | None = None
) -> tuple[PretrainedTagger, dict[str, Any]]:
    """Trains on labelled corpora, and returns the tagger with the metrics of its stages.

    A fine-tuned tagger that is not shown to be better than its start on `dev` gets the start's weights back.
    """
    # HTER is slow to derive, so it waits until a large corpus is cut to what the steps can read.
    train = train.sample(
        max(config.encoder_steps * config.batch_pieces // 20, config.head_segments), config.seed
    )
    train = labels.labelled(train, split_texts, ignore_case=config.ignore_case)
    train, *dev = (labels.tokenized(corpus, split_texts) for corpus in (train, *dev))
    dev = [corpus.sample(config.dev_segments, config.seed) for corpus in dev]
    lessons = _lessons(train.segments, config)
    if not lessons:
        raise UserError(
            f"{train.name}: every segment is over {_LONGEST:,} characters. Split them into sentences."
        )
    dev_lessons = _lessons([segment for corpus in dev for segment in corpus.segments], config) or lessons
    seed_everything(config.seed)
    tagger = starting.start_of(config)
    if config.start_from == "none":
        tagger.finds_errors = any(segment.wrong is not None for segment in train.segments)
        return tagger, train_stages(tagger, lessons, dev_lessons, train, dev, folder)

    weights, found_errors = adapter.learned_values(tagger), tagger.finds_errors
    before = _merits(tagger, dev, dev_lessons)
    lessons = rehearsal.with_opinions(tagger, lessons)
    tagger.finds_errors |= any(segment.wrong is not None for segment in train.segments)
    metrics = train_stages(tagger, lessons, dev_lessons, train, dev, folder)
    after = _merits(tagger, dev, dev_lessons)
    # The loss is the steadier of the two on a small dev set, and the metric is what the user asked for.
    is_better = after["loss"] < before["loss"] and not after["metric"] < before["metric"]
    held_out = sum(len(corpus.segments) for corpus in dev)
    kept_start = held_out < _LEAST_HELD_OUT or not is_better
    if kept_start:
        _log.warning(
            "The %d held-out segments do not show that fine-tuning did better than %s, so the RUN keeps its "
            "weights.%s",
            held_out,
            Path(config.start_from).name,
            f" It takes at least {_LEAST_HELD_OUT}: label more rows." if held_out < _LEAST_HELD_OUT else "",
        )
        adapter.assign(tagger, weights)
        tagger.transformer.set_merged(True)
        tagger.finds_errors = found_errors
    return tagger, metrics | {"kept_start": kept_start, "start": before, "fine_tuned": after}


def train_stages(
    tagger: PretrainedTagger,
    lessons: Sequence[Lesson],
    dev_lessons: Sequence[Lesson],
    train: Corpus,
    dev: Sequence[Corpus],
    folder: Path | None,
) -> dict[str, Any]:
    """The encoder learns from `lessons`, and the cost-sensitive head from the tags of `train`."""
    config = tagger.settings
    is_new = config.start_from == "none"
    tagger.transformer.set_merged(False)
    adaptation.standardise(tagger, lessons)
    adaptation.adapt(tagger, lessons, dev_lessons, folder)
    tagger.transformer.set_merged(True)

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


def _lessons(segments: Sequence[Segment], config: TaggerConfig) -> list[Lesson]:
    fitting = (s for s in segments if len(s.source) + len(s.translation) <= _LONGEST)
    return list(lessons_of(fitting, Treatment(), np.random.default_rng(config.seed)))


def _merits(tagger: PretrainedTagger, dev: Sequence[Corpus], lessons: Sequence[Lesson]) -> dict[str, float]:
    judged = judge_tagger(TaggerClient(LiveModel(tagger)), labels.joined(dev, split_texts))
    metric = judged.scores()[judged.headline(tagger.settings.metric)]
    return {"loss": adaptation.DevLoss(tagger, lessons)(), "metric": metric}
