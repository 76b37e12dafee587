"""Scores a ranker against judgements."""

from collections.abc import Sequence

import numpy as np

from configs.errors import UserError
from corpora.ranking import rank_metrics
from corpora.ranking.judgements import known_wins, tied_pairs
from corpora.ranking.trails import Sentence
from serving.clients.ranker import RankerClient
from serving.evaluation.bootstrap import Judged

NO_JUDGEMENTS = "no version is judged better than another. Fill a rank or a score column, or give --votes."


def with_judgements(sentences: Sequence[Sentence], name: str) -> list[Sentence]:
    """Returns the sentences that have a judgement, be it a tie."""
    if not any(known_wins(sentence).any() for sentence in sentences):
        raise UserError(f"{name}: {NO_JUDGEMENTS}")
    return [sentence for sentence in sentences if known_wins(sentence).any() or tied_pairs(sentence)]


def judge_ranker(ranker: RankerClient, sentences: Sequence[Sentence]) -> Judged:
    predictions = zip(sentences, ranker.predict(sentences), strict=True)
    return ranker_counts([rank_metrics.sentence_counts(s, p.preference, p.rank) for s, p in predictions])


def ranker_counts(rows: Sequence[np.ndarray]) -> Judged:
    return Judged(
        np.array(rows),
        lambda r: rank_metrics.scores(r.sum(axis=0)),
        lambda r: rank_metrics.sizes(r.sum(axis=0)),
    )
