"""The corpora that rankers are measured on, and each ranker as a function from known pairs to preferences."""

import collections
import dataclasses
import functools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse
import scipy.special
from rapidfuzz.distance import Levenshtein
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from benchmarks.common import data
from corpora.ranking import judgements, rankings, rules, trails
from corpora.ranking.simulation import Crowd, simulate
from corpora.ranking.trails import Sentence
from corpora.splits import held_out
from corpora.tagging.reading import read_corpus
from trainers.ranker import fitting
from trainers.ranker.judged_pairs import judged_pairs
from trainers.ranker.starting import Start

Matrices = Sequence[np.ndarray]
"""One [V, V] matrix for each sentence."""
Method = Callable[[Matrices], Matrices]
"""Takes the wins that it may know of, and returns the probability that each version beats each other."""


class Dataset(NamedTuple):
    name: str
    sentences: Sequence[Sentence]
    split_by: str


def datasets() -> list[Dataset]:
    """The judged sentences of three real corpora, and of a simulated crowd of the paper's size."""
    found = [
        (name, trails.read_trails(data(f"trails/{name}.csv"))) for name in ("stanford", "ufal", "zaidan")
    ]
    found.append(("simulated", trails.from_frame(simulate(read_corpus("mlqe-pe/ro-en/train"), Crowd()))))
    return [
        Dataset(
            name,
            [s for s in read.sentences if judgements.known_wins(s).any()],
            "document" if name == "ufal" else "source",
        )
        for name, read in found
    ]


def siamese(sentences: Sequence[Sentence], start: Start, given: fitting.Described | None = None) -> Method:
    """The best epoch is chosen on known pairs: those of whole sentences, if the test is on such."""
    config = start.config
    described = given or fitting.describe_all(sentences, config)

    def method(known: Matrices) -> Matrices:
        train, dev = judged_pairs(sentences, known), None
        if config.keep == "best":
            pair = np.minimum(train.first, train.second) * 2**20 + np.maximum(train.first, train.second)
            whole = [
                np.array_equal(w, judgements.known_wins(s))
                for s, w in zip(sentences, known, strict=True)
                if w.any()
            ]
            units = train.sentence if all(whole) else pair
            hidden = held_out(list(map(str, units)), config.held_out, config.seed)
            train, dev = train.where(~hidden), train.where(hidden)
        return fitting.preferences(fitting.fit(described, train, dev, start)[0], described, sentences)

    return method


def completing(sentences: Sequence[Sentence], ranker: Method) -> Method:
    """What `postedit rank` does with a ranker's answer, given one vote for each known pair."""

    def completed(sentence: Sentence, wins: np.ndarray, preference: np.ndarray) -> np.ndarray:
        voted = dataclasses.replace(sentence, quality=sentence.quality * np.nan, votes=wins.astype(np.int32))
        scores = scipy.special.logit(preference.astype(float).clip(1e-7, 1 - 1e-7)).mean(axis=1)
        answer = rankings.Prediction(scores, scores, scores, preference, rules.checked(sentence).faulty, ())
        return by_scores(rankings.completed(voted, answer).score)

    return lambda known: list(map(completed, sentences, known, ranker(known)))


def later_wins(sentences: Sequence[Sentence]) -> Method:
    return lambda _: [by_scores(np.arange(len(sentence))) for sentence in sentences]


def best_worker(sentences: Sequence[Sentence]) -> Method:
    """Prefers the worker with the higher share of known wins, smoothed by one win and one loss."""

    def method(known: Matrices) -> Matrices:
        record: dict[str, np.ndarray] = collections.defaultdict(lambda: np.ones(2))
        for sentence, wins in zip(sentences, known, strict=True):
            for worker, won, lost in zip(sentence.worker, wins.sum(axis=1), wins.sum(axis=0), strict=True):
                record[worker] += (won, lost)
        return [
            by_scores(np.array([np.log(record[w][0] / record[w][1]) for w in s.worker])) for s in sentences
        ]

    return method


def transitive_closure(known: Matrices) -> Matrices:
    """The paper's deterministic completion. An open pair goes to the version with more wins."""
    closed = [judgements.closure(wins) for wins in known]
    return [np.where(c | c.T, c, by_scores(c.sum(axis=1))) for c in closed]


def bradley_terry(known: Matrices) -> Matrices:
    """The weak prior keeps an unbeaten version's strength finite."""
    return [by_scores(judgements.bradley_terry(wins, np.zeros(len(wins)), 0.1)) for wins in known]


def logistic(sentences: Sequence[Sentence]) -> Method:
    """Pairwise logistic regression on the paper's features and a few of the text."""
    rows = [_plain_features(sentence, i) for sentence in sentences for i in range(len(sentence))]
    workers = DictVectorizer().fit_transform(
        {worker: 1} for sentence in sentences for worker in sentence.worker
    )
    features = scipy.sparse.hstack([StandardScaler().fit_transform(rows), workers], format="csr")

    def method(known: Matrices) -> Matrices:
        pairs = judged_pairs(sentences, known)
        model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=300)
        model.fit(features[pairs.first] - features[pairs.second], pairs.target > 0.5)
        return list(map(by_scores, _by_sentence(sentences, model.decision_function(features))))

    return method


def _plain_features(sentence: Sentence, i: int) -> list[object]:
    text, parent = sentence.text[i], sentence.parent[i]
    others = [other for j, other in enumerate(sentence.text) if j != i]
    own = _trigrams(text)
    agreement = np.mean(
        [2 * len(own & theirs) / max(len(own) + len(theirs), 1) for theirs in map(_trigrams, others)]
    )
    length = np.log((len(text) + 1) / (np.mean(list(map(len, others))) + 1))
    distance = Levenshtein.distance(text.split(), sentence.text[parent].split()) if parent >= 0 else 0
    numbers = np.array([np.log1p(sentence.seconds[i]), sentence.peer_rating[i]])
    return [
        np.log1p(distance),
        parent < 0,
        *np.nan_to_num(numbers),
        *np.isnan(numbers),
        agreement,
        length,
        abs(length),
        text[:1].isupper(),
        bool(re.search(r"[.!?]\s*$", text)),
    ]


@functools.lru_cache(1024)
def _trigrams(text: str) -> set[str]:
    return {text.lower()[i : i + 3] for i in range(len(text) - 2)}


def by_scores(scores: np.ndarray) -> np.ndarray:
    return scipy.special.expit((scores[:, None] - scores).round(6))


def _by_sentence(sentences: Sequence[Sentence], values: np.ndarray) -> list[np.ndarray]:
    return np.split(values, np.cumsum(list(map(len, sentences)))[:-1])
