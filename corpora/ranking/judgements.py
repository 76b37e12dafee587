"""What is known about which version beats which, and rankings that keep to it."""

import dataclasses

import numpy as np
import scipy.sparse.csgraph
import scipy.special

from corpora.ranking.trails import Sentence

# How far true strengths lie from the model's scores, in units of a judgement's own noise. Judgements that
# never contradict each other, such as an expert's ranks, show little noise.
_SPREAD_IF_CONSISTENT, _SPREAD_IF_CONTRADICTORY = 3.0, 1.0


def expert_wins(sentence: Sentence) -> np.ndarray:
    """Returns [V, V]: whether the expert put the row's version above the column's."""
    return sentence.quality[:, None] > sentence.quality[None, :]


def judgement_counts(sentence: Sentence) -> np.ndarray:
    """Returns [V, V]: how often the row's version was preferred. The expert counts once."""
    return expert_wins(sentence) + (np.int32(0) if sentence.votes is None else sentence.votes)


def known_wins(sentence: Sentence) -> np.ndarray:
    """Returns [V, V]: the expert's verdict on each pair or, lacking one, that of most votes."""
    expert = expert_wins(sentence)
    if sentence.votes is None:
        return expert
    return expert | ((sentence.votes > sentence.votes.T) & ~expert.T)


def tied_pairs(sentence: Sentence) -> int:
    """Counts the judgements that name no winner: the expert's equal pairs, and votes for a tie."""
    equal = np.triu(sentence.quality[:, None] == sentence.quality[None, :], 1)
    return int(equal.sum()) + sentence.tied_votes


def merged(sentence: Sentence, candidate: np.ndarray) -> Sentence:
    """Gives each candidate the mean judgement and all the votes of its copies.

    Args:
        candidate: a number from 0 for each version [V]. Only the result's judgements count by it.
    """
    member = np.eye(candidate.max() + 1)[:, candidate]
    with np.errstate(invalid="ignore"):
        quality = member @ np.nan_to_num(sentence.quality) / (member @ ~np.isnan(sentence.quality))
    votes = sentence.votes
    if votes is not None:
        votes = (member @ votes @ member.T * (1 - np.eye(len(member)))).astype(np.int32)
    # Rounded, so that equal judgements stay a tie however many copies each is the mean of.
    return dataclasses.replace(sentence, quality=quality.round(9), votes=votes)


def closure(wins: np.ndarray) -> np.ndarray:
    """Returns [V, V]: whether a chain of wins leads from the row's version to the column's."""
    reach = wins
    while True:
        steps = reach.astype(np.float32)
        longer = reach | (steps @ steps > 0)
        if (longer == reach).all():
            return reach
        reach = longer


def bradley_terry(counts: np.ndarray, prior: np.ndarray, precision: float) -> np.ndarray:
    """Returns the likeliest strengths [V] given `counts` [V, V] of wins and a normal prior about `prior`."""
    met, strength = counts + counts.T * 1.0, np.zeros(len(counts))
    for _ in range(50):  # Newton's method
        p = scipy.special.expit(strength[:, None] - strength)
        curvature = met * p * (1 - p)
        slope = (counts - met * p).sum(axis=1) - precision * (strength - prior)
        step = np.linalg.solve(np.diag(curvature.sum(axis=1) + precision) - curvature, slope)
        # A long step can overshoot where the prior is weak.
        longest = np.abs(step[met.any(axis=1)]).max(initial=0)
        strength += step / max(longest / 2, 1)
        if longest < 1e-7:
            break
    return strength


def strengths(counts: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Joins the model's `scores` [V] with the judged wins [V, V], which also tell of the unjudged pairs."""
    spread = _SPREAD_IF_CONTRADICTORY if closure(counts > 0).diagonal().any() else _SPREAD_IF_CONSISTENT
    return bradley_terry(counts, scores, spread**-2)


def ranks_by_wins(wins: np.ndarray) -> np.ndarray:
    """Returns ranks from 1 for the numbers of wins [V]. The later version wins a tie."""
    order = np.lexsort((-np.arange(len(wins)), -wins))
    return np.argsort(order) + 1


def completed_order(sentence: Sentence, scores: np.ndarray, faulty: np.ndarray) -> np.ndarray:
    """Orders the versions by their strengths, but never puts one above another that is known to beat it.

    Only the expert can lift a faulty version above a sound one. Votes that run in a circle cannot all be
    kept; they add to the strengths and bind nothing.
    """
    binding = expert_wins(sentence)
    is_vouched_for = binding[:, ~faulty].any(axis=1)
    if sentence.votes is not None:
        known = binding | (known_wins(sentence) & ~(faulty[:, None] & ~faulty))
        _, circle = scipy.sparse.csgraph.connected_components(known, connection="strong")
        binding = binding | (known & (circle[:, None] != circle[None, :]))
    strength = strengths(judgement_counts(sentence), scores).round(5)
    later = np.arange(len(scores))
    waiting = np.lexsort((-later, -strength, faulty & ~is_vouched_for, faulty))
    order, above = [], binding.sum(axis=0)
    while len(waiting):
        chosen = waiting[np.argmax(above[waiting] == 0)]
        order.append(chosen)
        above -= binding[chosen]
        waiting = waiting[waiting != chosen]
    return np.array(order)
