import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from corpora.ranking import rank_metrics, trails
from corpora.tagging import word_metrics


@pytest.mark.filterwarnings("ignore:A single label")
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), min_size=1, max_size=30))
def test_tag_scores_are_scikit_learns(pairs):
    gold, predicted = np.array(pairs).T
    bad, ok = (metrics.f1_score(gold, predicted, pos_label=label, zero_division=1) for label in (1, 0))
    expected = {
        "f1_bad": bad,
        "f1_ok": ok,
        "f1_mult": bad * ok,
        "mcc": metrics.matthews_corrcoef(gold, predicted),
    }
    assert word_metrics.tag_scores(gold, predicted) == pytest.approx(expected)


def test_calibration_error_weighs_each_bin_by_its_words():
    gold, probability, segment = (
        np.array([1, 0, 0, 0, 1]),
        np.array([0.15] * 4 + [1.0]),
        np.array([0, 0, 1, 1, 1]),
    )
    residuals = word_metrics.segment_residuals(segment, 2, gold, probability).sum(axis=0)
    assert word_metrics.calibration_error(residuals, word_metrics.confusion(gold, gold)) == pytest.approx(
        0.8 * 0.1
    )


def test_ties_and_unjudged_versions_are_left_out_of_a_rankers_scores():
    frame = pd.DataFrame({"sentence_id": 1, "source": "s", "text": list("abcde"), "rank": [1, 2, 2, 3, None]})
    (sentence,) = trails.from_frame(frame).sentences
    score = np.array([2.0, 3.0, 1.0, 1.0, 9.0])
    preference, ranks = scipy.special.expit(score[:, None] - score), np.array([3, 2, 5, 4, 1])
    counts = rank_metrics.sentence_counts(sentence, preference, ranks)
    # a > b is wrong, c > d is even, and the other three are right.
    assert rank_metrics.scores(counts) == pytest.approx(
        {"accuracy": 3.5 / 5, "spearman": scipy.stats.spearmanr([1, 2, 2, 3], ranks[:4]).statistic}
    )
    assert rank_metrics.sizes(counts) == {"sentences": 1, "pairs": 5, "ties": 1}
