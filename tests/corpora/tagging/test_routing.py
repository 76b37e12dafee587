import numpy as np
import pytest
import scipy.stats
from hypothesis import given
from hypothesis import strategies as st

from corpora.tagging import routing


@given(
    st.lists(st.tuples(st.sampled_from([0, 0.1, 0.5, 1]), st.booleans(), st.booleans()), min_size=1),
    st.floats(0, 1),
)
def test_the_trade_off_is_what_routing_then_does(rows, risk):
    records = [{"hter": hter, "checks": ["empty"] * failed} for hter, failed, _ in rows]
    flawed = np.array([row[2] for row in rows])
    summary = routing.summary(routing.trade_off(records, flawed), risk)
    for row in filter(None, [*summary["table"], summary["safe"], summary["on_sample"]]):
        shipped = np.array(
            [routing.route(record, {"hter": row["threshold"]}) == "ship" for record in records]
        )
        bound = (
            scipy.stats.binomtest(flawed[shipped].sum(), shipped.sum(), alternative="less")
            .proportion_ci()
            .high
        )
        assert (row["shipped"], row["risk"]) == (shipped.mean(), flawed[shipped].mean())
        assert row["risk_high"] == pytest.approx(bound)
    assert not summary["safe"] or summary["safe"]["risk_high"] <= risk


def safe_thresholds(true_risk, size, trials):
    rng = np.random.default_rng(0)
    for _ in range(trials):
        scores = rng.random(size)
        records = [{"hter": score, "checks": []} for score in scores]
        safe = routing.summary(routing.trade_off(records, rng.random(size) < true_risk(scores)), 0.1)["safe"]
        yield safe["threshold"] if safe else 0


@pytest.mark.parametrize("size", [200, 2000])
def test_a_safe_threshold_exceeds_its_risk_in_at_most_one_trial_of_twenty(size):
    assert np.mean(np.array(list(safe_thresholds(lambda _: 0.105, size, 400))) > 0) <= 0.05


def test_a_safe_threshold_ships_most_of_what_could_ship():
    """The risk among the segments up to a threshold t is 0.2 t, so 0.5 is the highest that keeps to 0.1."""
    found = np.array(list(safe_thresholds(lambda scores: 0.4 * scores, 2000, 200)))
    assert np.mean(found > 0.5) <= 0.05 and np.median(found) > 0.35
