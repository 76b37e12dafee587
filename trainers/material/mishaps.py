"""Simulated histories in which an edit does harm about as often as it mends."""

import random
from collections.abc import Iterable, Iterator

import pandas as pd

from corpora.segments import Segment

# Each word of a history is a version: the Right or the Wrong text, and then its worker. A version edits the
# one before it, unless a bar stands between them. The numbers say how often each is drawn.
HISTORIES = {
    # An error is mended; a careless edit, vandalism or a fuzzy match replaces a right text; two rivals.
    "W1 R2": 30,
    "R1 W2": 24,
    "W1 R1": 5,
    "R1 W1": 3,
    "R1 | W2": 4,
    "W1 | R2": 4,
    # Harm is reverted: by a third worker, by the first, or by the one who did it. So is a mend, less often.
    "R1 W2 R3": 6,
    "R1 W2 R1": 2,
    "R1 W1 R1": 3,
    "W1 R2 W3": 2,
    # Spam.
    "R1 W2 W2 W2": 3,
    "R1 W2 R3 W2": 2,
    # Another worker lets a text stand, or comes to the same one.
    "W1 R2 R3": 4,
    "R1 R2 W3": 3,
    "W1 W2 R3": 3,
    "R1 W2 W3": 1,
    "R1 | W2 | R3": 2,
}


def mishaps(twins: Iterable[tuple[Segment, Segment]], seed: int) -> pd.DataFrame:
    """Returns ranked TRAILS, with a sentence for each correct segment whose twin mistranslates its source."""
    rng = random.Random(seed)
    rows = (
        row
        for number, (right, wrong) in enumerate(twins, start=1)
        if wrong.wrong and wrong.source == right.source
        for row in _rows(f"s{number}", right, wrong, *rng.choices(list(HISTORIES), list(HISTORIES.values())))
    )
    return pd.DataFrame(rows, dtype=object).assign(simulated=True)


def _rows(name: str, right: Segment, wrong: Segment, history: str) -> Iterator[dict[str, object]]:
    parent = None
    for number, word in enumerate(history.split(), start=1):
        if word == "|":
            parent = None
            continue
        yield {
            "sentence_id": name,
            "source": right.source,
            "translation_id": f"{name}-v{number}",
            "parent_id": parent,
            "text": (right if word[0] == "R" else wrong).translation,
            "worker": f"simulated-{word[1]}",
            "rank": 1 if word[0] == "R" else 2,
        }
        parent = f"{name}-v{number}"
