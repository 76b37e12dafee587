"""What is known about which version beats which, and rankings that keep to it."""

import numpy as np
import scipy.sparse.csgraph
import scipy.special

from corpora.ranking.trails import Sentence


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
    for _ in range(12):  # Newton's method
        p = scipy.special.expit(strength[:, None] - strength)
        curvature = met * p * (1 - p)
        slope = (counts - met * p).sum(axis=1) - precision * (strength - prior)
        strength += np.linalg.solve(np.diag(curvature.sum(axis=1) + precision) - curvature, slope)
    return strength


def ranks_by_wins(wins: np.ndarray) -> np.ndarray:
    """Returns ranks from 1 for the numbers of wins [V]. The later version wins a tie."""
    order = np.lexsort((-np.arange(len(wins)), -wins))
    return np.argsort(order) + 1


def overlaid(known: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Returns the wins [V, V] of the paper's rank completion: known pairs as given, the rest predicted."""
    return known | (predicted & ~known.T)


def completed_ranks(sentence: Sentence, predicted: np.ndarray) -> np.ndarray:
    """Ranks by wins as the paper does, but never puts a version above one that is known to beat it.

    Counting wins alone can, since a version that lost may beat more of the unjudged ones. Votes that run
    in a circle cannot all be kept; they count as wins and bind nothing.
    """
    known = known_wins(sentence)
    priority = ranks_by_wins(overlaid(known, predicted).sum(axis=1))
    binding = expert_wins(sentence)
    if sentence.votes is not None:
        _, circle = scipy.sparse.csgraph.connected_components(known, connection="strong")
        binding = binding | (known & (circle[:, None] != circle[None, :]))
    ranks, above = np.zeros(len(sentence), dtype=np.int64), binding.sum(axis=0)
    for rank in range(1, len(sentence) + 1):
        free = np.flatnonzero((above == 0) & (ranks == 0))
        chosen = free[np.argmin(priority[free])]
        ranks[chosen] = rank
        above -= binding[chosen]
    return ranks
