"""The lexicon that stands in for a part-of-speech tagger and a list of stopwords."""

import warnings

import numpy as np
import scipy.sparse
from scipy.cluster.vq import kmeans2

STOPWORDS = 60
_CONTEXT_WORDS = 150
_DIMENSIONS = 32
_CLUSTERED_FROM = 3


def induce(words: np.ndarray, first: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Clusters words by their neighbours, and returns a class from 1 for each word, or 0 for a rare one.

    Args:
        words: [N] the running text, as any numbers that tell words apart.
        first: [N] whether the word starts a text.
    """
    _, types, frequency = np.unique(words, return_inverse=True, return_counts=True)
    common = np.flatnonzero(frequency >= _CLUSTERED_FROM)
    if not len(common):
        return np.zeros(len(words), dtype=np.int64)
    rank = np.argsort(np.argsort(-frequency, kind="stable"), kind="stable")
    context, edge = np.minimum(rank, _CONTEXT_WORDS)[types], _CONTEXT_WORDS + 1
    left = np.where(first, edge, np.roll(context, 1))
    right = np.where(np.roll(first, -1), edge, np.roll(context, -1)) + edge + 1
    neighbours = scipy.sparse.csr_array(
        (np.ones(2 * len(words)), (np.tile(types, 2), np.concatenate([left, right]))),
        shape=(len(frequency), 2 * edge + 2),
    )
    vectors = np.sqrt(neighbours[common].toarray() / frequency[common, None])
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -_DIMENSIONS:]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    rng = np.random.default_rng(seed)
    weights = np.sqrt(frequency[common])
    centres = rng.choice(len(common), min(count, len(common)), replace=False, p=weights / weights.sum())
    with warnings.catch_warnings(action="ignore"):  # An empty cluster is just an unused class.
        _, clusters = kmeans2(vectors, vectors[centres], iter=15, minit="matrix")
    classes = np.zeros(len(frequency), dtype=np.int64)
    classes[common] = clusters + 1
    return classes[types]


def commonest_class(keys: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns the distinct keys that have a class above 0, and the class that each has most often."""
    distinct, index = np.unique(keys[classes > 0], return_inverse=True)
    if not len(distinct):
        return distinct, distinct
    votes = scipy.sparse.csr_array((np.ones(len(index)), (index, classes[classes > 0])))
    return distinct, np.ravel(votes.argmax(axis=1))


def lexicon(
    words: np.ndarray, endings: np.ndarray, classes: np.ndarray, is_letters: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Returns keys, and for each its class and whether it is a stopword, from running text [N].

    An ending takes the class of most distinct words that have it. Stopwords are the commonest words.
    """
    word_keys, word_classes = commonest_class(words, classes)
    once = np.unique(words, return_index=True)[1]
    ending_keys, ending_classes = commonest_class(endings[once], classes[once])
    lettered, frequency = np.unique(words[is_letters], return_counts=True)
    keys = np.concatenate([word_keys, ending_keys])
    stopword = np.isin(keys, lettered[np.argsort(-frequency, kind="stable")[:STOPWORDS]])
    return keys, np.stack([np.concatenate([word_classes, ending_classes]), stopword], axis=1)
