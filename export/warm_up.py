"""The requests that a server replays before it takes traffic. The text is model-written, never a user's."""

import numpy as np
import pandas as pd

from configs.limits import TRAIL_STEPS
from corpora.ranking import trails
from models.ranker.versions import STEP_INPUTS

_SEGMENTS = [
    ("Save the file before you close it.", "Speichern Sie die Akte, bevor Sie sie schließen."),
    ("3 of {count} items were copied 🙂", "已复制 {count} 项中的 3 项 🙂"),
    ("Cancel", ""),
]
_VERSIONS = {
    "sentence_id": ["1", "1", "1", "2"],
    "source": ["Die Datei ist leer.", "Die Datei ist leer.", "Die Datei ist leer.", "Abbrechen"],
    "text": ["the record is blank", "The record is empty.", "The file is empty.", "Cancel"],
    "worker": ["machine", "first", "", "first"],
    "seconds": [None, 20, 8.5, 2],
    "peer_rating": [2, 4, None, None],
}


def requests(kind: str) -> list[tuple[str, dict[str, np.ndarray]]]:
    """Returns a signature's name and its inputs, for every signature of a "tagger" or a "ranker"."""
    if kind == "tagger":
        source, translation = np.array(_SEGMENTS, dtype=object).T
        return [
            (name, {"source": source, "translation": translation})
            for name in ("serving_default", "tokenized")
        ]
    sentences = trails.as_tensors(trails.from_frame(pd.DataFrame(_VERSIONS)).sentences)
    pair = {"source": sentences["source"][:1]}
    for side, count in (("first", 3), ("second", 2)):
        pair[f"{side}_count"] = np.array([count], dtype=np.int32)
        for name in STEP_INPUTS:
            pair[f"{side}_{name}"] = np.resize(sentences[name][0], (1, TRAIL_STEPS))
    return [("serving_default", sentences), ("compare", pair)]
