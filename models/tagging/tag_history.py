"""The structural features, as a finite-state machine over the tags predicted so far.

A state is the last three tags and the number of BAD tags. The head scores every state once, so a step
of the decoder or of a roll-out is two look-ups.
"""

import itertools

import numpy as np

OK, BAD, BEFORE_START = 0, 1, 2
# Larger numbers of BAD tags count as this one.
MAX_BAD_COUNT = 15

_STATES = list(itertools.product(range(3), range(3), range(3), range(MAX_BAD_COUNT + 1)))
_NUMBER = {state: number for number, state in enumerate(_STATES)}

START = _NUMBER[BEFORE_START, BEFORE_START, BEFORE_START, 0]
# NEXT[2 * state + tag] is the state that follows.
NEXT = np.array(
    [
        _NUMBER[second, last, tag, min(count + tag, MAX_BAD_COUNT)]
        for _, second, last, count in _STATES
        for tag in (OK, BAD)
    ],
    dtype=np.int32,
)


def structural_features(feature_set: str) -> np.ndarray:
    """Returns the one-hot features [states, F] of one of the sets in the paper's Table 3."""
    third, second, last, count = np.array(_STATES).T
    bigram = 3 * second + last
    features = {
        "none": [np.zeros_like(last)],
        "previous": [last],
        "bigram": [last, bigram],
        "all": [last, second, third, bigram, 9 * third + bigram, count],
    }[feature_set]
    return np.concatenate([np.eye(values.max() + 1, dtype=np.float32)[values] for values in features], axis=1)
