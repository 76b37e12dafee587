"""Turns the ranker's answers into tables: every version, the best of each sentence, and the workers."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse
import scipy.sparse.linalg

from configs.errors import UserError
from corpora.ranking import judgements
from corpora.ranking.rules import first_with_same_text
from corpora.ranking.trails import Sentence, Trails
from corpora.tables.table import canonical

# A worker's effect is drawn towards 0 as if by this many average versions.
_WORKER_PRIOR = 2.0


class Prediction(NamedTuple):
    score: np.ndarray  # [V]
    wins: np.ndarray  # [V]
    rank: np.ndarray  # [V]
    preference: np.ndarray  # [V, V]
    faulty: np.ndarray  # [V]
    reason: Sequence[str]  # [V]: a failed check or a major error, if any


def completed(sentence: Sentence, prediction: Prediction) -> Prediction:
    """Keeps what is judged, for every copy of a judged text, and lets the model fill in the rest.

    The model's scores are dealt out again in the completed order, so that no column contradicts another.
    """
    if not judgements.known_wins(sentence).any():
        return prediction
    first, candidate, judged = _candidates(sentence)
    scores = np.bincount(candidate, prediction.score) / np.bincount(candidate)
    place = np.argsort(judgements.completed_order(judged, scores, prediction.faulty[first]))[candidate]
    # The slope keeps the order strict where the model saw no difference.
    dealt = np.sort(scores)[::-1] - 1e-5 * np.arange(len(scores))
    wins = (place[:, None] < place).sum(axis=1)
    return prediction._replace(score=dealt[place], wins=wins, rank=judgements.ranks_by_wins(wins))


def _candidates(sentence: Sentence) -> tuple[np.ndarray, np.ndarray, Sentence]:
    """Returns the first version of each distinct text, each version's number among these, and their votes."""
    first, candidate = np.unique(first_with_same_text(sentence), return_inverse=True)
    return first, candidate, judgements.merged(sentence, candidate)


def all_versions(trails: Trails, predictions: Sequence[Prediction]) -> pd.DataFrame:
    """Returns the table that was read, with the columns that `postedit rank` adds."""
    return _ranked_table(trails, _all_completed(trails, predictions))


def _all_completed(trails: Trails, predictions: Sequence[Prediction]) -> list[Prediction]:
    return [completed(*pair) for pair in zip(trails.sentences, predictions, strict=True)]


def _ranked_table(trails: Trails, rankings: Sequence[Prediction]) -> pd.DataFrame:
    size = len(trails.table.frame)
    score, wins, rank, duplicate, reason = (np.zeros(size, kind) for kind in (float, int, int, bool, object))
    for sentence, ranking in zip(trails.sentences, rankings, strict=True):
        rows = sentence.rows
        score[rows], wins[rows], rank[rows], *_, reason[rows] = ranking
        duplicate[rows] = first_with_same_text(sentence) != np.arange(len(sentence))
    # Adding zero turns -0.0 into 0.0.
    added = {
        "predicted_score": score.round(6) + 0.0,
        "wins": wins,
        "predicted_rank": rank,
        "duplicate": duplicate,
        "rank_reason": reason,
    }
    return _with_columns(trails.table.frame, added)


def renamed_columns(columns: Iterable[str], added: Collection[str]) -> dict[str, str | None]:
    """Maps each column that has the name of an added one to a new name, or to None if a ranking left it."""
    clashes = [name for name in columns if canonical(name) in added]
    is_earlier = set(added) - {"rank_reason"} <= set(map(canonical, clashes))
    return {name: None if is_earlier else f"input_{name}" for name in clashes}


def _with_columns(frame: pd.DataFrame, added: Mapping[str, np.ndarray]) -> pd.DataFrame:
    renamed = renamed_columns(frame.columns, added)
    kept = frame.drop(columns=[name for name, new in renamed.items() if new is None])
    return kept.rename(columns=renamed).assign(**added)


def best_versions(trails: Trails, predictions: Sequence[Prediction]) -> pd.DataFrame:
    """Returns each sentence's best row, the least sure first.

    `confidence` is the probability that it beats the `runner_up`, the best version with another text.
    """
    rows, runners_up, confidence = [], [], []
    rankings = _all_completed(trails, predictions)
    for sentence, ranking in zip(trails.sentences, rankings, strict=True):
        order, same = np.argsort(ranking.rank), first_with_same_text(sentence)
        best, rivals = order[0], order[same[order] != same[order[0]]]
        rows.append(sentence.rows[best])
        runners_up.append(sentence.text[rivals[0]] if len(rivals) else "")
        confidence.append(_confidence(sentence, ranking.preference, best, rivals[0]) if len(rivals) else 1.0)
    added = {"confidence": np.round(confidence, 6), "runner_up": np.array(runners_up, dtype=object)}
    best_rows = _ranked_table(trails, rankings).iloc[rows]
    return _with_columns(best_rows, added).sort_values("confidence", kind="stable")


def _confidence(sentence: Sentence, preference: np.ndarray, best: int, rival: int) -> float:
    predicted = (float(preference[best, rival]) + 1 - float(preference[rival, best])) / 2
    if sentence.votes is None and np.isnan(sentence.quality).all():
        return predicted
    _, candidate, judged = _candidates(sentence)
    pair = candidate[best], candidate[rival]
    if judgements.expert_wins(judged)[pair]:
        return 1.0
    won, lost = (0, 0) if judged.votes is None else (judged.votes[pair], judged.votes.T[pair])
    # The model's opinion counts as two votes.
    return (won + 2 * predicted) / (won + lost + 2)


def worker_effects(trails: Trails, predictions: Sequence[Prediction]) -> pd.DataFrame:
    if not any(any(sentence.worker) for sentence in trails.sentences):
        raise UserError(f"{trails.name}: names no worker. Fill a worker column to get their effects.")
    rows = []
    for number, (sentence, prediction) in enumerate(zip(trails.sentences, predictions, strict=True)):
        ranking = completed(sentence, prediction)
        # A copy of the best text ranks first, being later. The win belongs to whoever wrote that text.
        winner = first_with_same_text(sentence)[np.argmin(ranking.rank)]
        for version, worker in enumerate(sentence.worker):
            rows.append((worker, number, ranking.score[version], version == winner))
    versions = pd.DataFrame(rows, columns=["worker", "sentence", "score", "best"])
    table = versions.groupby("worker").agg(versions=("best", "size"), best=("best", "sum"))
    table.insert(0, "effect", effects(versions))
    return table.drop("", errors="ignore").sort_values("effect", ascending=False, kind="stable").reset_index()


def effects(versions: pd.DataFrame) -> pd.Series:
    """Estimates how far each worker's versions score above the others of the same sentences.

    It is a ridge regression with a free level for each sentence, so a worker is not blamed for meeting
    strong rivals. The unit is that of `predicted_score`: the log-odds of winning a comparison.

    Args:
        versions: the `worker`, `sentence` and `score` of each.
    """
    sentence = pd.factorize(versions["sentence"])[0]
    worker, names = pd.factorize(versions["worker"], sort=True)
    rows = np.arange(len(versions))
    design = scipy.sparse.csr_array((np.ones(len(rows)), (rows, worker)))

    def centred(values: np.ndarray) -> np.ndarray:
        return values - (np.bincount(sentence, values) / np.bincount(sentence))[sentence]

    operator = scipy.sparse.linalg.LinearOperator(
        design.shape, lambda own: centred(design @ own), lambda values: design.T @ centred(values)
    )
    scores = centred(versions["score"].to_numpy(np.float64))
    fitted = scipy.sparse.linalg.lsqr(operator, scores, _WORKER_PRIOR**0.5)[0]
    return pd.Series(fitted.round(4), index=names)
