"""What holds of a sentence's versions whatever the model says: which are the same, and which are faulty."""

import dataclasses
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpora import checks
from corpora.ranking.trails import Sentence, as_tensors
from corpora.segments import Segment

# A version that fails one of these checks is faulty, and loses to any that is not.
DECISIVE = ("empty", "untranslated", "placeholder")


class Checked(NamedTuple):
    """A sentence whose identical texts are also spelled alike."""

    sentence: Sentence
    faulty: np.ndarray  # [V]
    failed: Sequence[str]  # [V]: the gravest check that each version fails, if any


def wording(text: str) -> str:
    """Returns what texts that read the same have in common."""
    return unicodedata.normalize("NFC", text).strip()


def first_with_same_text(sentence: Sentence) -> np.ndarray:
    """Returns for each version the earliest one [V] that reads the same, which may be itself."""
    seen: dict[str, int] = {}
    return np.array([seen.setdefault(wording(text), i) for i, text in enumerate(sentence.text)])


def checked(sentence: Sentence) -> Checked:
    texts = [sentence.text[first] for first in first_with_same_text(sentence)]
    gravest = {text: _gravest_fault(sentence.source, text) for text in set(texts)}
    return Checked(
        dataclasses.replace(sentence, text=texts),
        np.array([gravest[text].rule in DECISIVE for text in texts]),
        [gravest[text].text for text in texts],
    )


def as_checked_tensors(sentences: Sequence[Checked]) -> dict[str, np.ndarray]:
    """Pads sentences into the inputs of the ranker's `checked` signature."""
    tensors = as_tensors([one.sentence for one in sentences])
    tensors["faulty"] = np.zeros(tensors["text"].shape, np.int32)
    for row, one in zip(tensors["faulty"], sentences, strict=True):
        row[: len(one.faulty)] = one.faulty
    return tensors


def _gravest_fault(source: str, text: str) -> checks.Fault:
    found = checks.faults(Segment("", source, text))
    return max(found, key=lambda fault: fault.rule in DECISIVE, default=checks.Fault("", ""))
