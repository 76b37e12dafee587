"""Tunes a pretrained tagger's thresholds and probabilities. Each dev corpus counts alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.special

from corpora.segments import Corpus, split_at_spaces
from corpora.tagging import word_metrics
from models.pretrained_tagger import PretrainedTagger
from models.pretrained_tagger.decisions import TAGGED, error_inputs, level
from models.pretrained_tagger.error_heads import ANY
from models.tagging import tag_history
from trainers.pretrained_tagger.encoding import Encoded
from trainers.pretrained_tagger.lessons import error_targets
from trainers.tagging import calibration
from trainers.tagging.classifier import Classifier, Instances
from trainers.tagging.rollouts import Policy

# The shares of a segment's level that a threshold may follow. It takes corpora that differ to choose one.
_SHARES = (0.0, 0.2, 0.4, 0.6, 0.8)
_LEAST_CORPORA = 3


class Dev(NamedTuple):
    """A tokenized corpus, and the heads' logits for it."""

    corpus: Corpus
    encoded: Encoded

    def places(self, name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Returns which places belong to segments that have the tags `name`, and their rows and tags."""
        segments = self.corpus.segments
        tags = [{"word": s.tags, "gap": s.gap_tags, "source": s.source_tags}[name] for s in segments]
        texts = self.corpus.sources if name == "source" else self.corpus.translations
        sizes = np.array([len(split_at_spaces(text)) for text in texts], int) + (name == "gap")
        known = np.repeat(np.array([own is not None for own in tags], bool), sizes)
        rows = np.repeat(np.arange(len(segments)), sizes)[known]
        return known, rows, np.frombuffer(b"".join(filter(None, tags)), np.int8)

    def words(self) -> Instances:
        known, rows, gold = self.places("word")
        return Instances(self.encoded["word"][known], gold, np.unique(rows, return_counts=True)[1])


class Prior(NamedTuple):
    """What the tagger's present numbers are worth: in tags for a threshold, and as a fit's penalty."""

    tags: float
    strength: float


UNTRAINED, TRAINED = Prior(5, 0.3), Prior(300, 30.0)


def tune(tagger: PretrainedTagger, classifier: Classifier, dev: Sequence[Dev], prior: Prior) -> None:
    for name in TAGGED:
        _tune_tags(tagger, classifier, name, dev, prior)
    decisions, segments = tagger.decisions, [segment for one in dev for segment in one.corpus.segments]
    hter = np.concatenate([one.encoded["hter"] for one in dev])[:, None]
    errors = np.concatenate([error_inputs(one.encoded) for one in dev])
    for fit, inputs, label in ((decisions.hter_fit, hter, "hter"), (decisions.error_fit, errors, "wrong")):
        targets = np.array([getattr(s, label) if s.translation else None for s in segments], float)
        known = ~np.isnan(targets)
        if known.any() and np.ptp(targets[known]):
            fit.assign(calibration.fit_logistic(inputs[known], targets[known], fit.numpy(), prior.strength))
    _tune_spans(tagger, dev, prior)


def policy_of(name: str, classifier: Classifier, dev: Dev) -> tuple[Policy, np.ndarray]:
    """Returns the policy on the places that have tags, and the level of each one's segment."""
    known, rows, gold = dev.places(name)
    levels = level(dev.encoded["hter"]).numpy()[rows]
    if name == "word":
        return classifier.policy(dev.words()), levels
    no_history = np.zeros(len(tag_history.NEXT) // 2)
    return Policy(np.unique(rows, return_counts=True)[1], gold, dev.encoded[name][known], no_history), levels


def best_threshold(
    policies: Sequence[Policy], levels: Sequence[np.ndarray], metric: str, shares: Sequence[float] = _SHARES
) -> np.ndarray:
    """Returns what to add to every score, and the share of its level to take off."""
    found = {
        share: calibration.best_shift(
            [calibration.shifted(policy, -share * own) for policy, own in zip(policies, levels, strict=True)],
            metric,
        )
        for share in shares
    }
    share = max(found, key=lambda share: found[share][1])
    return np.array([found[share][0], share])


def _tune_tags(
    tagger: PretrainedTagger, classifier: Classifier, name: str, dev: Sequence[Dev], prior: Prior
) -> None:
    tagged = [policy_of(name, classifier, one) for one in dev if one.places(name)[2].any()]
    if not tagged:
        return
    policies, levels = zip(*tagged, strict=True)
    gold = np.concatenate([policy.gold for policy in policies])
    i, config, decisions = TAGGED.index(name), tagger.settings, tagger.decisions
    threshold = decisions.thresholds.numpy()[i]
    if config.tune_threshold:
        shares = _SHARES if len(policies) >= _LEAST_CORPORA else [threshold[1]]
        best = best_threshold(policies, levels, config.metric if name == "word" else "mcc", shares)
        threshold += calibration.trust(gold, prior.tags) * (best - threshold)
    added, share = threshold
    scores = [
        calibration.path_scores(calibration.shifted(policy, added - share * own)) for policy, own in tagged
    ]
    inputs = np.column_stack([np.concatenate(scores), np.concatenate(levels)])
    # The scores have moved with the threshold, and the prior follows them.
    start = decisions.tag_fits.numpy()[i]
    moved = threshold - decisions.thresholds.numpy()[i]
    start += start[0] * np.array([0, moved[1], -moved[0]])
    decisions.thresholds.value[i].assign(threshold)
    decisions.tag_fits.value[i].assign(
        calibration.fit_tags(inputs, gold, start, prior.strength).astype(np.float32)
    )


def _tune_spans(tagger: PretrainedTagger, dev: Sequence[Dev], prior: Prior) -> None:
    """Finds the probability from which marked words have the best F1 against those of the raters."""
    segments = [segment for one in dev for segment in one.corpus.segments]
    gold = np.concatenate([error_targets(segment, "translation")[:, ANY] for segment in segments])
    chance = scipy.special.expit(np.concatenate([one.encoded["word_errors"][:, ANY] for one in dev]))
    gold, chance = gold[~np.isnan(gold)], chance[~np.isnan(gold)]
    best = max(
        np.arange(0.1, 0.6, 0.01),
        key=lambda least: word_metrics.overlap_f1(
            gold[chance > least].sum(), (chance > least).sum(), gold.sum()
        ),
    )
    threshold = tagger.decisions.minor_threshold
    threshold.assign_add(calibration.trust(gold > 0, prior.tags) * (best - threshold.numpy()))
