"""Tunes a pretrained tagger's thresholds and probabilities, on each dev corpus apart."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from corpora.tagging.segments import Corpus, split_at_spaces
from models.pretrained_tagger.model import TAGGED, PretrainedTagger
from models.tagging import tag_history
from trainers.tagger.per_word import Arrays
from trainers.tagging import calibration
from trainers.tagging.classifier import Classifier, Instances
from trainers.tagging.rollouts import Policy, roll_in

# With fewer BAD tags than this, a corpus's best threshold is mostly chance.
_LEAST_BAD = 10


def tune(
    tagger: PretrainedTagger, classifier: Classifier, dev: Sequence[Corpus], outputs: Sequence[Arrays]
) -> None:
    """`outputs` are what `tagger.encode` gave for each corpus."""
    config = tagger.settings
    shifts, fits = [], []
    for name in TAGGED:
        policies = [_policy(name, classifier, *both) for both in zip(dev, outputs, strict=True)]
        metric = config.metric if name == "word" else "mcc"
        shifts.append(
            [
                calibration.best_shift(policy, metric)
                if config.tune_threshold and _LEAST_BAD <= policy.gold.sum() < len(policy.gold)
                else 0.0
                for policy in policies
            ]
        )
        moved = [
            dataclasses.replace(p, observed=p.observed + s) for p, s in zip(policies, shifts[-1], strict=True)
        ]
        scores = [p.observed + p.state_scores[roll_in(p).states] for p in moved]
        fits.append(_fit(scores, [calibration.platt_targets(policy.gold) for policy in policies]))
    worded = [corpus.word_counts > 0 for corpus in dev]
    fits.append(
        _fit(
            [found["hter"][rows] for found, rows in zip(outputs, worded, strict=True)],
            [
                np.array([s.hter for s in corpus.segments])[rows]
                for corpus, rows in zip(dev, worded, strict=True)
            ],
        )
    )
    tagger.slopes.assign([slope for slope, _ in fits])
    by_corpus = np.column_stack([*shifts, *(intercepts for _, intercepts in fits)])
    tagger.offsets.adapt(
        np.concatenate([found["profile"] for found in outputs]),
        np.repeat(by_corpus, [len(corpus.segments) for corpus in dev], axis=0),
    )


def _policy(name: str, classifier: Classifier, corpus: Corpus, outputs: Arrays) -> Policy:
    """Gaps and source words have no structural scores, and only some segments may have their tags."""
    if name == "word":
        return classifier.policy(Instances(outputs[name], corpus.gold_tags, corpus.word_counts))
    tags = [s.gap_tags if name == "gap" else s.source_tags for s in corpus.segments]
    sizes = (
        corpus.word_counts + 1
        if name == "gap"
        else np.array([len(split_at_spaces(s)) for s in corpus.sources])
    )
    known = np.array([own is not None for own in tags])
    gold = np.frombuffer(b"".join(filter(None, tags)), np.int8)
    return Policy(
        sizes[known], gold, outputs[name][np.repeat(known, sizes)], np.zeros(len(tag_history.NEXT) // 2)
    )


def _fit(scores: Sequence[np.ndarray], targets: Sequence[np.ndarray]) -> tuple[float, np.ndarray]:
    """Returns one logistic slope, and an intercept for each corpus."""
    corpus = np.repeat(np.eye(len(scores)), list(map(len, scores)), axis=0)
    inputs = np.column_stack([np.concatenate(scores), corpus])
    slope, *own, shared = calibration.fit_logistic(
        inputs, np.concatenate(targets), np.eye(len(scores) + 2)[0], 0.3
    )
    return slope, np.add(own, shared)
