"""Lets a selected sample teach which of its segments are worse, and not how common errors are.

The rows of a findings sheet were chosen because something was suspected, and its post-edits because an error
was found. Their shares of wrong segments and of BAD words say nothing of the rest of the text.
"""

from collections.abc import Sequence

import numpy as np
import scipy.optimize
import scipy.special

from corpora.segments import Corpus
from models.pretrained_tagger import PretrainedTagger
from models.pretrained_tagger.error_heads import MAJOR
from trainers.pretrained_tagger.encoding import Encoder
from trainers.pretrained_tagger.lessons import Treatment
from trainers.pretrained_tagger.thresholds import Dev

# A logit beyond which no share lies.
_SURE = 30.0


def treatment(start: PretrainedTagger, corpus: Corpus) -> Treatment:
    """Returns the shifts with which the start already gives the selected rows' own shares of errors."""
    selected = corpus.having(segment for segment in corpus.segments if segment.selected)
    if not selected.segments:
        return Treatment()
    answers = Dev(selected, Encoder(start)(selected.segments))
    words = answers.words()
    wrong = np.array([segment.wrong for segment in selected.segments], float)
    rated = ~np.isnan(wrong) & start.finds_errors
    return Treatment(
        edit_shift=_shift(words.features[:, 0], words.gold),
        error_shift=_shift(answers.encoded["errors"][rated, MAJOR], wrong[rated]),
    )


def sampled(corpora: Sequence[Corpus]) -> list[Corpus]:
    """Returns what may be calibrated on."""
    parts = (corpus.having(s for s in corpus.segments if not s.selected) for corpus in corpora)
    return [part for part in parts if part.segments]


def _shift(logits: np.ndarray, targets: np.ndarray) -> float:
    if not len(targets):
        return 0.0
    # Half a label of each kind keeps the shift finite where all labels are alike.
    share = (targets.sum() + 0.5) / (len(targets) + 1)

    def excess(shift: float) -> float:
        return scipy.special.expit(logits + shift).mean() - share

    return float(scipy.optimize.brentq(excess, -logits.max() - _SURE, -logits.min() + _SURE))
