"""Fits what a cost-sensitive score does not give: thresholds and probabilities. All on dev.

Each fit starts from a prior, and moves away from it as far as the evidence allows.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np
import scipy.optimize
import scipy.special

from corpora.tagging import word_metrics
from trainers.tagging.rollouts import Policy, roll_in

_SHIFTS = np.linspace(-4, 4, 81)


def shifted(policy: Policy, shift: np.ndarray | float) -> Policy:
    return dataclasses.replace(policy, observed=policy.observed + shift)


def path_scores(policy: Policy) -> np.ndarray:
    """Returns each word's whole score along the greedy path."""
    return policy.observed + policy.state_scores[roll_in(policy).states]


def best_shift(policies: Sequence[Policy], metric: str) -> tuple[float, float]:
    """Returns what to add to every score for the best mean `metric` of the corpora, and that mean."""
    scores = [
        np.mean([word_metrics.tag_scores(p.gold, roll_in(shifted(p, shift)).tags)[metric] for p in policies])
        for shift in _SHIFTS
    ]
    # The curve is jagged on a small dev set, and its smoothed peak carries over better than its top point.
    smooth = np.convolve(scores, np.array([1, 2, 3, 2, 1]) / 9, mode="same")
    best = np.argmax(smooth - 1e-7 * np.abs(_SHIFTS))
    return float(_SHIFTS[best]), float(smooth[best])


def trust(gold: np.ndarray, prior_weight: float) -> float:
    """Returns how far to move from a prior that is worth so many tags of the rarer kind, from 0 to 1."""
    evidence = min(gold.sum(), len(gold) - gold.sum())
    return float(evidence / (evidence + prior_weight)) if evidence else 0.0


def fit_tags(inputs: np.ndarray, gold: np.ndarray, prior: np.ndarray, strength: float) -> np.ndarray:
    """Platt's targets stop short of 0 and 1, so that a small dev set cannot make the model certain."""
    bad = int(gold.sum())
    targets = np.where(gold, (bad + 1) / (bad + 2), 1 / (len(gold) - bad + 2))
    return fit_logistic(inputs, targets, prior, strength) if 0 < bad < len(gold) else prior


def fit_logistic(
    inputs: np.ndarray,
    targets: np.ndarray,
    prior: np.ndarray,
    strength: float,
    weights: np.ndarray | float = 1.0,
) -> np.ndarray:
    """Returns slopes and an intercept for targets from 0 to 1, drawn towards `prior`."""
    design = np.column_stack([inputs, np.ones(len(inputs))])

    def loss(fit: np.ndarray) -> tuple[float, np.ndarray]:
        logits, away = design @ fit, fit - prior
        value = np.sum(weights * (np.logaddexp(0, logits) - targets * logits)) + strength * away @ away / 2
        return value, design.T @ (weights * (scipy.special.expit(logits) - targets)) + strength * away

    return scipy.optimize.minimize(loss, prior, jac=True, method="L-BFGS-B").x
