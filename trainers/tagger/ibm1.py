"""Learns which words translate which: IBM model 1 with a fixed prior over positions."""

import numpy as np

ROUNDS = 5
# A word's chance of coming from no source word, against the candidates' probability times prior.
_NO_SOURCE = 1e-4


def expected_links(word: np.ndarray, pair: np.ndarray, source: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Returns the posterior probability [C] of each candidate link after expectation maximisation.

    Args:
        word: [C] which word of the running translated text the candidate would explain.
        pair: [C] which of P distinct (source word, word) pairs it is.
        source: [P] each pair's source word, numbered from 0.
        prior: [C] the weight of the candidate's position.
    """
    probability = np.ones(len(source), dtype=np.float32)
    posterior = prior
    for _ in range(ROUNDS):
        posterior = probability[pair] * prior
        posterior /= (np.bincount(word, posterior) + _NO_SOURCE).astype(np.float32)[word]
        counts = np.bincount(pair, posterior, len(source))
        # The added count keeps a rare source word from collecting every word around it.
        probability = (counts / (np.bincount(source, counts)[source] + 1)).astype(np.float32)
    return posterior
