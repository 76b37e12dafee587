"""Turns the ranker's answers into tables: every version, the best of each sentence, and the workers."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse
import scipy.sparse.linalg

from corpora import judgements
from corpora.tables.table import canonical
from corpora.trails import Sentence, Trails

# A worker's effect is drawn towards 0 as if by this many average versions.
_WORKER_PRIOR = 2.0


class Prediction(NamedTuple):
    score: np.ndarray  # [V]
    wins: np.ndarray  # [V]
    rank: np.ndarray  # [V]
    preference: np.ndarray  # [V, V]


def completed(sentence: Sentence, prediction: Prediction) -> Prediction:
    """Keeps what is judged, and lets the model fill in the rest.

    The model's scores are dealt out again in the completed order, so that no column contradicts another.
    """
    if not judgements.known_wins(sentence).any():
        return prediction
    rank = judgements.completed_ranks(sentence, prediction.preference > 0.5)
    # The slope keeps the order strict where the model saw no difference.
    scores = np.sort(prediction.score.astype(np.float64))[::-1] - 1e-5 * np.arange(len(rank))
    return Prediction(scores[rank - 1], len(rank) - rank, rank, prediction.preference)


def ranked_columns(trails: Trails, predictions: Sequence[Prediction]) -> dict[str, np.ndarray]:
    """Returns the columns that `postedit rank` adds, in the order of the table's rows."""
    types = {"predicted_score": float, "wins": int, "predicted_rank": int, "duplicate": bool}
    columns: dict[str, np.ndarray] = {
        name: np.zeros(len(trails.table.frame), dtype) for name, dtype in types.items()
    }
    for sentence, prediction in zip(trails.sentences, predictions, strict=True):
        repeated = first_with_same_text(sentence) != np.arange(len(sentence))
        for column, values in zip(
            columns.values(), [*completed(sentence, prediction)[:3], repeated], strict=True
        ):
            column[sentence.rows] = values
    return columns | {"predicted_score": columns["predicted_score"].round(6) + 0.0}


def with_columns(frame: pd.DataFrame, columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """Adds the columns, in place of those that an earlier ranking left."""
    return frame.loc[:, [canonical(name) not in columns for name in frame.columns]].assign(**columns)


def first_with_same_text(sentence: Sentence) -> np.ndarray:
    """Returns for each version the earliest one [V] that reads the same, which may be itself."""
    seen: dict[str, int] = {}
    return np.array(
        [seen.setdefault(unicodedata.normalize("NFC", t).strip(), i) for i, t in enumerate(sentence.text)]
    )


def best_versions(trails: Trails, predictions: Sequence[Prediction], frame: pd.DataFrame) -> pd.DataFrame:
    """Returns each sentence's best row of `frame`, the least sure first.

    `confidence` is the probability that it beats the `runner_up`, the best version with another text.
    """
    rows, runners_up, confidence = [], [], []
    for sentence, prediction in zip(trails.sentences, predictions, strict=True):
        order, same = np.argsort(completed(sentence, prediction).rank), first_with_same_text(sentence)
        best, rivals = order[0], order[same[order] != same[order[0]]]
        rows.append(sentence.rows[best])
        runners_up.append(sentence.text[rivals[0]] if len(rivals) else "")
        confidence.append(
            _confidence(sentence, prediction.preference, best, rivals[0]) if len(rivals) else 1.0
        )
    added = {"confidence": np.round(confidence, 6), "runner_up": np.array(runners_up, dtype=object)}
    return with_columns(frame.iloc[rows], added).sort_values("confidence", kind="stable")


def _confidence(sentence: Sentence, preference: np.ndarray, best: int, rival: int) -> float:
    if judgements.expert_wins(sentence)[best, rival]:
        return 1.0
    predicted = (float(preference[best, rival]) + 1 - float(preference[rival, best])) / 2
    won, lost = (
        (0, 0) if sentence.votes is None else (sentence.votes[best, rival], sentence.votes[rival, best])
    )
    # The model's opinion counts as two votes.
    return (won + 2 * predicted) / (won + lost + 2)


def worker_effects(trails: Trails, predictions: Sequence[Prediction]) -> pd.DataFrame:
    """Estimates how far each worker's versions score above the others of the same sentences.

    It is a ridge regression with a free level for each sentence, so a worker is not blamed for meeting
    strong rivals. The unit is that of `predicted_score`: the log-odds of winning a comparison.
    """
    rankings = [completed(*pair) for pair in zip(trails.sentences, predictions, strict=True)]
    versions = pd.DataFrame(
        [
            (worker, number, score, rank == 1)
            for number, (sentence, ranking) in enumerate(zip(trails.sentences, rankings, strict=True))
            for worker, score, rank in zip(sentence.worker, ranking.score, ranking.rank, strict=True)
        ],
        columns=["worker", "sentence", "score", "best"],
    )
    table = versions.groupby("worker").agg(versions=("best", "size"), best=("best", "sum"))
    rows = np.arange(len(versions))
    design = scipy.sparse.csr_array((np.ones(len(rows)), (rows, table.index.get_indexer(versions["worker"]))))

    def centred(values: np.ndarray) -> np.ndarray:
        sentence = versions["sentence"].to_numpy()
        return values - (np.bincount(sentence, values) / np.bincount(sentence))[sentence]

    operator = scipy.sparse.linalg.LinearOperator(
        design.shape, lambda effects: centred(design @ effects), lambda values: design.T @ centred(values)
    )
    scores = centred(versions["score"].to_numpy(np.float64))
    table.insert(0, "effect", scipy.sparse.linalg.lsqr(operator, scores, _WORKER_PRIOR**0.5)[0].round(4))
    return table.drop("", errors="ignore").sort_values("effect", ascending=False, kind="stable").reset_index()
