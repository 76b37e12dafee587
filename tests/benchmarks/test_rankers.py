import numpy as np
import pandas as pd
import pytest

from benchmarks import ranker_paper, rankers
from corpora.ranking import judgements, trails


@pytest.fixture
def crowd(crowd_file):
    sentences = [s for s in trails.read_trails(crowd_file).sentences if judgements.known_wins(s).any()]
    return rankers.Dataset("simulated", sentences, "source")


@pytest.mark.parametrize("method", [rankers.transitive_closure, rankers.bradley_terry])
def test_completion_follows_a_chain_and_knows_nothing_of_an_unseen_sentence(method):
    chain, unseen = method([np.eye(4, k=1, dtype=bool), np.zeros((3, 3), bool)])
    assert (chain[np.triu_indices(4, 1)] > 0.5).all() and (unseen == 0.5).all()


def test_the_best_worker_is_learned_from_known_pairs_only():
    frame = pd.DataFrame({"sentence_id": [1, 1, 2, 2], "source": "s", "text": "t", "worker": list("abba")})
    method = rankers.best_worker(trails.from_frame(frame).sentences)
    assert method([np.eye(2, k=1, dtype=bool), np.zeros((2, 2), bool)])[1][1, 0] > 0.5


@pytest.mark.parametrize("split", ranker_paper.PUBLISHED)
def test_no_split_shows_a_method_the_pairs_that_it_is_tested_on(split, crowd):
    hidden = ranker_paper.hidden_pairs(crowd, split)
    assert all((mask == mask.T).all() for mask in hidden)

    def by_heart(known):
        return [0.5 + 0.4 * wins - 0.4 * wins.T for wins in known]

    assert ranker_paper.score(crowd.sentences, hidden, by_heart).startswith(".500")
