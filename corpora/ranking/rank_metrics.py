"""The ranker's metrics. Each sentence gives counts, and every score is a function of their sum."""

import numpy as np

from corpora.correlation import spearman
from corpora.ranking.judgements import known_wins, tied_pairs
from corpora.ranking.trails import Sentence

RIGHT, PAIRS, TIES, CORRELATION, RANKED = range(5)


def right_pairs(known: np.ndarray, preference: np.ndarray) -> float:
    """Counts the known wins [V, V] that `preference` gets right, asked in both orders. A draw earns half."""
    won, lost = np.sign(preference[known] - 0.5), np.sign(0.5 - preference.T[known])
    return float((won + lost + 2).sum() / 4)


def sentence_counts(sentence: Sentence, preference: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Returns the counts named at the top of this module, for predictions made without the judgements."""
    known = known_wins(sentence)
    correlation = rank_correlation(sentence, ranks)
    ranked = not np.isnan(correlation)
    return np.array(
        [
            right_pairs(known, preference),
            known.sum(),
            tied_pairs(sentence),
            correlation if ranked else 0,
            ranked,
        ]
    )


def rank_correlation(sentence: Sentence, ranks: np.ndarray) -> float:
    """Spearman's correlation over the judged versions; NaN if the judgements put none above another."""
    quality = sentence.quality
    if sentence.votes is not None and np.isnan(quality).all():
        won, lost = sentence.votes.sum(axis=1), sentence.votes.sum(axis=0)
        quality = np.where(won + lost > 0, won / np.maximum(won + lost, 1), np.nan)
    judged = ~np.isnan(quality)
    return spearman(quality[judged], -ranks[judged])


def scores(counts: np.ndarray) -> dict[str, float]:
    """Turns summed counts into pairwise accuracy and the mean of the sentences' correlations."""
    with np.errstate(invalid="ignore"):
        return {
            "accuracy": float(counts[RIGHT] / counts[PAIRS]),
            "spearman": float(counts[CORRELATION] / counts[RANKED]),
        }


def sizes(counts: np.ndarray) -> dict[str, int]:
    return {"sentences": int(counts[RANKED]), "pairs": int(counts[PAIRS]), "ties": int(counts[TIES])}
