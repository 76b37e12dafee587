"""Holds a fine-tuned tagger to the plain errors that its start found, and to the start's probabilities.

The user's dev set cannot do that. A sheet of findings is mostly false alarms, and on it a model that flags
nothing looks better than any other.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import scipy.special

from configs.limits import LIKELY_WRONG
from corpora.segments import Corpus, Segment
from corpora.tagging import labels
from models.pretrained_tagger import PretrainedTagger
from models.pretrained_tagger.decisions import error_inputs
from models.text.words import split_texts
from trainers.pretrained_tagger.encoding import Encoder
from trainers.tagging import calibration

# Sources with a right and a plainly wrong translation, all model-written.
_TEXTS = Path(__file__).with_name("guard.tsv")
# The start was sure of an answer that lies this far from the threshold.
_SURE = 0.2
# The share of its sure answers, on wrong texts and on right ones, that a fine-tuning may lose.
_MOST_LOST = 0.05
# Keeps the fit defined where the texts say little of one of its numbers.
_PULL = 0.3


class Lost(NamedTuple):
    """Of the texts that the start was sure and right about, how many now get the other answer."""

    errors: int
    missed: int
    right: int
    false_alarms: int

    @property
    def is_too_much(self) -> bool:
        return self.missed > _MOST_LOST * self.errors or self.false_alarms > _MOST_LOST * self.right


class Guard:
    """Remembers the answers of `start`. Half of the texts are `rehearsed`, and the other half tests."""

    def __init__(self, start: PretrainedTagger) -> None:
        twins = _twins()
        self.rehearsed = [segment for both in twins[::2] for segment in both]
        self._tested = [segment for both in twins[1::2] for segment in both]
        self._is_wrong = np.tile([False, True], len(self._tested) // 2)
        answers = _probabilities(start, [*self.rehearsed, *self._tested])
        self._on_rehearsed, self._on_tested = np.split(answers, [len(self.rehearsed)])

    def restore_calibration(self, tagger: PretrainedTagger) -> None:
        """Takes out of `error_probability` what training did to the level and the spread of all answers."""
        fit = tagger.decisions.error_fit
        inputs = _inputs(tagger, self.rehearsed)
        fit.assign(calibration.fit_logistic(inputs, self._on_rehearsed, fit.numpy(), _PULL))

    def lost(self, tagger: PretrainedTagger) -> Lost:
        is_flagged = _probabilities(tagger, self._tested) >= LIKELY_WRONG
        errors = self._is_wrong & (self._on_tested >= LIKELY_WRONG + _SURE)
        right = ~self._is_wrong & (self._on_tested <= LIKELY_WRONG - _SURE)
        return Lost(
            errors=int(errors.sum()),
            missed=int((errors & ~is_flagged).sum()),
            right=int(right.sum()),
            false_alarms=int((right & is_flagged).sum()),
        )


def _twins() -> list[Sequence[Segment]]:
    """Returns each source's right and wrong segment, tokenized and without labels."""
    segments = []
    for line in _TEXTS.read_text(encoding="utf-8").splitlines()[1:]:
        _, source, right, wrong = line.split("\t")
        segments += [Segment("guard", source, right), Segment("guard", source, wrong)]
    tokenized = labels.tokenized(Corpus("guard", segments, False), split_texts).segments
    return list(zip(tokenized[::2], tokenized[1::2], strict=True))


def _inputs(tagger: PretrainedTagger, segments: Sequence[Segment]) -> np.ndarray:
    return error_inputs(Encoder(tagger)(segments)).numpy()


def _probabilities(tagger: PretrainedTagger, segments: Sequence[Segment]) -> np.ndarray:
    fit = tagger.decisions.error_fit.numpy()
    return scipy.special.expit(_inputs(tagger, segments) @ fit[:-1] + fit[-1])
