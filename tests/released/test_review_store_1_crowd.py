"""Workers and the expert go on where they were in a review store of format version 1."""

import json
import shutil
from pathlib import Path

import pytest

from tests.postedit.review.crowds import Crowd, plain


@pytest.fixture
def crowd(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("review-store-1.tar.xz"), tmp_path, filter="data")
    upgraded = Crowd(tmp_path, monkeypatch)
    upgraded.stored = json.loads((tmp_path / "stored.json").read_text())
    upgraded.tokens |= upgraded.stored["tokens"]
    yield upgraded.start(tmp_path)
    upgraded.stop()


def test_a_task_that_was_open_can_be_sent_and_its_time_is_unknown(crowd):
    [task] = [task for task in crowd.stored["tasks"] if task["state"] == "open"]
    crowd.now = task["started"] + 5
    resumed = crowd.task("worker-1")
    assert resumed["id"] == task["id"]
    crowd.send("worker-1", "Neu", resumed)
    assert crowd.rows("SELECT worker, seconds FROM trails WHERE text = 'Neu'") == [("worker-1", None)]
    assert len({crowd.ask(name, "drafts_key") for name in crowd.stored["tokens"]}) == 3


def test_the_experts_ranks_hold_and_can_be_corrected_and_the_old_rankers_best_is_gone(crowd):
    def best():
        versions = [version for row in crowd.ask("editor", "winners") for version in row["versions"]]
        return [plain(version["text"]) for version in versions if version["is_best"]]

    assert best() == ["Seite 3"]
    [number] = {row["sentence_id"] for row in crowd.stored["trails"] if row["rank"]}
    sentence = crowd.ask("expert-1", "sentence", number=number)["sentence"]
    crowd.rank("expert-1", {"Blatt 3": 1, "Seite 3": 2, "Seite 4": 3}, sentence)
    assert best() == ["Blatt 3"]
    assert crowd.rows("SELECT expert FROM rankings") == [("",), ("expert-1",)]
