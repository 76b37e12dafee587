"""Scores a ranker against judgements."""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from configs.errors import UserError
from configs.reading import Reading
from corpora import trained_on
from corpora.ranking import rank_metrics
from corpora.ranking.judgements import known_wins, tied_pairs
from corpora.ranking.trails import Sentence, texts_of
from corpora.ranking.votes import read_judged
from serving.clients.ranker import RankerClient
from serving.evaluation.bootstrap import Judged, slices_by_size

NO_JUDGEMENTS = "no version is judged better than another. Fill a rank or a score column, or give --votes."


@dataclasses.dataclass(frozen=True)
class JudgedTrails:
    sentences: Sequence[Sentence]
    name: str
    unit: str = "sentences"

    @classmethod
    def read(cls, name: str | Path, votes: str | None, reading: Reading) -> "JudgedTrails":
        """Keeps the sentences that have a judgement, be it a tie."""
        sentences = read_judged(name, votes, reading).sentences
        if not any(known_wins(sentence).any() for sentence in sentences):
            raise UserError(f"{name}: {NO_JUDGEMENTS}")
        return cls([s for s in sentences if known_wins(s).any() or tied_pairs(s)], str(name))

    def __len__(self) -> int:
        return len(self.sentences)

    def without(self, known: np.ndarray) -> "JudgedTrails":
        """Leaves out each sentence that has a known version."""
        seen = np.isin(trained_on.hashes(texts_of(self.sentences)), known)
        owner = np.repeat(np.arange(len(self)), list(map(len, self.sentences)))
        kept = np.setdiff1d(owner, owner[seen])
        return dataclasses.replace(self, sentences=[self.sentences[i] for i in kept])

    def judge(self, client: RankerClient, ignore_case: bool = False) -> Judged:
        return judge_ranker(client, self.sentences)

    def slices(self) -> Iterator[tuple[str, np.ndarray]]:
        yield from slices_by_size("source characters", [len(s.source) for s in self.sentences], [0, 60, 150])
        yield from slices_by_size("versions", list(map(len, self.sentences)), [2, 5, 10])


def judge_ranker(ranker: RankerClient, sentences: Sequence[Sentence]) -> Judged:
    predictions = zip(sentences, ranker.predict(sentences), strict=True)
    return ranker_counts([rank_metrics.sentence_counts(s, p.preference, p.rank) for s, p in predictions])


def ranker_counts(rows: Sequence[np.ndarray]) -> Judged:
    return Judged(
        {"counts": np.array(rows)},
        lambda columns: rank_metrics.scores(columns["counts"].sum(axis=0)),
        lambda columns: rank_metrics.sizes(columns["counts"].sum(axis=0)),
    )
