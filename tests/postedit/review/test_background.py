"""The scoring goes on after a failure."""

import time

import pytest

from postedit.checking.scores import Verdict
from postedit.review import background


class Tagger:
    """It calls "Anmelden" wrong, and fails at every batch that holds one of its `failures`."""

    def __init__(self, *failures):
        self.failures = set(failures)

    def verdicts(self, pairs):
        if any(translation in self.failures for _, translation in pairs):
            raise RuntimeError("out of memory")
        return {pair: Verdict(0.9 if pair[1] == "Anmelden" else 0.1, ()) for pair in pairs}


@pytest.fixture
def scored(desk, catalogue, monkeypatch):
    def start(tagger):
        desk.start(catalogue(("Open", "Öffnen"), ("Log out", "Anmelden"), ("Close", "Schließen")))
        monkeypatch.setattr(type(desk.session.project), "scorer", lambda _: tagger)
        return background.Job(desk.session, "Scoring", background.Scoring(desk.session).step)

    monkeypatch.setattr(background, "_LONGEST_REST", 0)
    return start


def test_one_failure_neither_ends_the_scoring_nor_holds_up_other_strings(desk, scored):
    tagger = Tagger("Öffnen")
    job = scored(tagger)
    for _ in range(5):
        job.run()
    status = desk.ask("status")
    assert status["unscored"] == 1 and "out of memory" in status["problems"][0]
    tagger.failures.clear()
    assert job.run()
    status = desk.ask("status")
    assert (status["unscored"], status["problems"]) == (0, [])


def test_a_verdict_that_comes_after_the_marking_is_not_accepted(desk, scored):
    job = scored(Tagger())
    assert desk.confirm(desk.row("Log out"))["state"] == "correct"
    job.run()
    row = desk.rows("open")[0]
    assert (row["probability"], row["findings"][0]["rule"]) == (0.9, "meaning")
    assert desk.confirm(row)["state"] == "correct"


def test_a_job_rests_after_a_failure(desk, catalogue, monkeypatch):
    now, calls = [0.0], []
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    job = background.Job(desk.start(catalogue(("Open", "Offen"))).session, "Ranking", lambda: calls.pop())
    job.run()
    calls.append(True)
    assert not job.run()
    now[0] += 1
    assert job.run()
