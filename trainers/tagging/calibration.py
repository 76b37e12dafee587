"""Fits what a cost-sensitive score does not give: the threshold, probabilities and HTER. All on dev."""

import dataclasses

import numpy as np
import scipy.optimize
import scipy.special
import tensorflow as tf

from corpora.tagging import word_metrics
from corpora.tagging.segments import Corpus
from models.tagger import Tagger
from models.tagger.model import SEGMENT_SUMMARIES, summarise
from models.text.words import split_words
from trainers.tagging.rollouts import Policy, roll_in

# Worth this many segments of evidence that HTER is the mean probability of BAD.
_HTER_PRIOR = 0.3


def best_shift(policy: Policy, metric: str) -> float:
    """Returns the constant which, added to every score, gives the best `metric`."""
    shifts = np.linspace(-4, 4, 81)
    scores = []
    for shift in shifts:
        moved = dataclasses.replace(policy, observed=policy.observed + shift)
        scores.append(word_metrics.tag_scores(policy.gold, roll_in(moved).tags)[metric])
    # The curve is jagged on a small dev set, and its smoothed peak carries over better than its top point.
    smooth = np.convolve(scores, [1, 2, 3, 2, 1], mode="same")
    return float(shifts[np.argmax(smooth - 1e-6 * np.abs(shifts))])


def calibrate(tagger: Tagger, policy: Policy, dev: Corpus) -> None:
    """Fits `bad_probability` to the tags of `dev`, and then `hter` to its HTER."""
    scores = policy.observed + policy.state_scores[roll_in(policy).states]
    slope, intercept = fit_logistic(scores[:, None], platt_targets(policy.gold), np.array([1.0, 0.0]), 0.1)
    tagger.calibration.assign([slope, intercept])
    probability = scipy.special.expit(slope * scores + intercept).astype(np.float32)
    words = split_words(tf.constant(dev.translations), dev.tokenized)
    summaries = summarise(words, tf.constant(probability)).numpy()
    hter, worded = np.array([segment.hter for segment in dev.segments]), policy.lengths > 0
    prior = np.eye(SEGMENT_SUMMARIES + 1)[0]
    tagger.hter_fit.assign(fit_logistic(summaries[worded], hter[worded], prior, _HTER_PRIOR))


def platt_targets(gold: np.ndarray) -> np.ndarray:
    """These stop short of 0 and 1, so that a small dev set cannot make the model certain."""
    bad = int(gold.sum())
    return np.where(gold, (bad + 1) / (bad + 2), 1 / (len(gold) - bad + 2))


def fit_logistic(inputs: np.ndarray, targets: np.ndarray, prior: np.ndarray, strength: float) -> np.ndarray:
    """Returns slopes and an intercept for targets from 0 to 1, drawn towards `prior`."""
    design = np.column_stack([inputs, np.ones(len(inputs))])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, away = design @ weights, weights - prior
        value = np.sum(np.logaddexp(0, logits) - targets * logits) + strength * away @ away / 2
        return value, design.T @ (scipy.special.expit(logits) - targets) + strength * away

    return scipy.optimize.minimize(loss, prior, jac=True, method="L-BFGS-B").x
