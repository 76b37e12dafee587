import dataclasses

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from corpora.ranking import judgements, rankings, trails


def read(**columns):
    return trails.from_frame(pd.DataFrame({"sentence_id": 1, "source": "s", **columns}))


def predicted(scores, faulty=()):
    scores = np.array(scores, dtype=float)
    wins = (scores[:, None] > scores).sum(axis=1)
    ranks, faulty = judgements.ranks_by_wins(wins), np.isin(range(len(scores)), faulty)
    return rankings.Prediction(scores, wins, ranks, expit(scores[:, None] - scores), faulty, [""] * len(wins))


def test_the_later_version_wins_a_tie():
    assert judgements.ranks_by_wins(np.array([1, 2, 1, 0])).tolist() == [3, 1, 2, 4]


def test_closure_follows_chains_of_wins():
    chain = np.eye(4, k=1, dtype=bool)
    assert (judgements.closure(chain) == np.triu(np.ones((4, 4), bool), 1)).all()


@given(st.lists(st.tuples(st.none() | st.integers(1, 4), st.integers(-3, 3)), min_size=1, max_size=9))
def test_no_column_contradicts_the_expert(versions):
    ranks, scores = zip(*versions, strict=True)
    table = read(text=list("abcdefghi"[: len(ranks)]), rank=list(ranks))
    columns = rankings.all_versions(table, [predicted(scores)])
    assert sorted(columns["predicted_rank"]) == list(range(1, len(ranks) + 1))
    for a, b in np.argwhere(judgements.expert_wins(table.sentences[0])):
        assert columns["predicted_rank"][a] < columns["predicted_rank"][b]
        assert columns["predicted_score"][a] > columns["predicted_score"][b]
        assert columns["wins"][a] > columns["wins"][b]


@given(st.permutations(range(6)), st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=10))
def test_votes_that_form_no_circle_are_all_kept(scores, pairs):
    votes = np.zeros((6, 6), dtype=np.int32)
    for a, b in pairs:
        votes[min(a, b), max(a, b)] += a != b
    sentence = dataclasses.replace(read(text=list("abcdef")).sentences[0], votes=votes)
    rank = rankings.completed(sentence, predicted(scores)).rank
    assert all(rank[a] < rank[b] for a, b in np.argwhere(votes))


def test_the_model_orders_what_the_judgements_leave_open():
    (sentence,) = read(text=list("abcde"), rank=[2, 1, None, None, None]).sentences
    assert rankings.completed(sentence, predicted([1, 0, 5, -2, -1])).rank.tolist() == [3, 2, 1, 5, 4]
    circle = dataclasses.replace(
        read(text=list("abcd")).sentences[0], votes=np.eye(4, dtype=np.int32)[[1, 2, 0, 0]]
    )
    rank = rankings.completed(circle, predicted([0, 3, 1, -1])).rank
    assert sorted(rank) == [1, 2, 3, 4] and rank[3] < rank[0]


def test_votes_lift_a_version_past_one_that_it_never_met():
    votes = np.zeros((3, 3), dtype=np.int32)
    votes[0, 1] = 6
    sentence = dataclasses.replace(read(text=list("abc")).sentences[0], votes=votes)
    assert rankings.completed(sentence, predicted([0, 0, 0.3])).rank.tolist() == [1, 3, 2]


def test_votes_on_one_copy_hold_for_the_others_but_lift_no_faulty_version():
    votes = np.zeros((4, 4), dtype=np.int32)
    votes[0, 1] = votes[3, 0] = 5
    table = read(text=["a", "b", "b", ""])
    table = dataclasses.replace(table, sentences=[dataclasses.replace(table.sentences[0], votes=votes)])
    answer = predicted([0, 1, 1, -3], faulty=[3])
    assert rankings.completed(table.sentences[0], answer).rank.tolist() == [1, 3, 2, 4]
    assert rankings.best_versions(table, [answer]).confidence.tolist() == pytest.approx(
        [(5 + 2 * expit(-1)) / 7]
    )


def test_the_columns_of_a_ranking_without_reasons_are_replaced():
    earlier = {"predicted_score": 9, "wins": 9, "predicted_rank": 9, "duplicate": True}
    ranked = rankings.all_versions(read(text=["a"], **earlier), [predicted([0])])
    assert list(ranked)[3:] == [*earlier, "rank_reason"] and ranked.wins.tolist() == [0]


def test_bradley_terry_recovers_the_strengths_behind_many_votes():
    strength = np.array([2.0, 0.5, -1.0, -1.5])
    counts = 10_000 * expit(strength[:, None] - strength)
    assert judgements.bradley_terry(counts, np.zeros(4), 0.1) == pytest.approx(strength, abs=0.01)


def test_the_runner_up_is_never_a_duplicate_and_the_least_sure_comes_first():
    table = read(sentence_id=[1, 1, 1, 2, 2, 3], text=["é", "e\u0301 ", "x", "p", "q", "only"])
    predictions = [predicted([3, 2.9, 1]), predicted([0, 0.5]), predicted([0])]
    assert rankings.all_versions(table, predictions)["duplicate"].tolist() == [False, True, *[False] * 4]
    best = rankings.best_versions(table, predictions)
    assert best[["text", "runner_up"]].to_numpy().tolist() == [["q", "p"], ["é", "x"], ["only", ""]]
    assert best["confidence"].tolist() == pytest.approx([expit(0.5), expit(2), 1], abs=1e-6)


def test_a_worker_is_not_blamed_for_strong_rivals():
    skill = {"a": 3.0, "b": 1.0, "c": -1.0, "d": -3.0}
    meetings = ["ab"] * 90 + ["cd"] * 90 + ["bc"] * 30
    workers = list("".join(meetings))
    table = read(sentence_id=np.repeat(range(len(meetings)), 2), text=workers, worker=workers)
    effects = rankings.worker_effects(table, [predicted([skill[w] for w in pair]) for pair in meetings])
    assert effects["worker"].tolist() == list("abcd")
    assert effects["effect"].tolist() == pytest.approx(list(skill.values()), abs=0.6)
    assert effects[["versions", "best"]].to_numpy().tolist() == [[90, 90], [120, 30], [120, 90], [90, 0]]


def test_a_copy_of_the_best_text_leaves_the_win_with_its_author():
    table = read(text=["bad", "good", "good "], worker=["first", "author", "copier"])
    effects = rankings.worker_effects(table, [predicted([0, 2, 2])])
    assert dict(zip(effects.worker, effects.best, strict=True)) == {"first": 0, "author": 1, "copier": 0}


def test_a_users_own_column_is_never_lost_to_an_added_one():
    ranked = rankings.best_versions(read(text=["a"], Wins=["mine"], confidence=["high"]), [predicted([0])])
    assert ranked[["input_Wins", "input_confidence", "wins", "confidence"]].to_numpy().tolist() == [
        ["mine", "high", 0, 1]
    ]
