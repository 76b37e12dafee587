"""What workers, experts and the editor's invitations leave in the store, and who is named the winner."""

import json
import types

import numpy as np
import pytest
from scipy.special import expit

from corpora.ranking import judgements, rankings
from corpora.ranking.trails import read_trails
from postedit.review import ranker
from postedit.review.tasks import HELD_SECONDS
from serving import opening
from tests.postedit.review.crowds import Crowd, plain, ranking, submission, write_po

SENT = "SELECT text, seconds FROM trails WHERE origin = 'worker'"


@pytest.fixture
def unstarted(tmp_path, monkeypatch):
    made = Crowd(tmp_path, monkeypatch)
    yield made
    made.stop()


@pytest.fixture
def crowd(unstarted, tmp_path):
    """It has one sentence."""
    return unstarted.start(write_po(tmp_path / "de.po", [("Open", "Offen")]))


@pytest.fixture
def longest_wins(monkeypatch):
    """Stands in for any ranker. Only the default one says that it reads the source."""

    def predicted(sentence):
        scores = np.array([len(text.strip()) for text in sentence.text], float)
        wins = (scores[:, None] > scores).sum(axis=1)
        preference, faulty = expit(scores[:, None] - scores), np.zeros(len(wins), bool)
        ranks = judgements.ranks_by_wins(wins)
        return rankings.Prediction(scores, wins, ranks, preference, faulty, [""] * len(wins))

    def load(name, kind):
        model = types.SimpleNamespace(outputs=["major_error"] if name == "multilingual-ranker" else [])
        return types.SimpleNamespace(model=model, predict=lambda sentences: list(map(predicted, sentences)))

    monkeypatch.setattr(opening, "load", load)


def best_texts(crowd):
    [sentence] = crowd.ask("editor", "winners")
    return sorted(plain(version["text"]) for version in sentence["versions"] if version["is_best"])


def wins(crowd):
    return {row["worker"]: row["best"] for row in crowd.ask("editor", "progress")["workers"]}


def test_another_text_for_a_finished_task_is_kept_as_a_correction(crowd):
    task = crowd.task("w1")
    crowd.now += 8
    for text in ("Öfnen", "Öfnen", "Öffnen", "Öffnen"):
        crowd.send("w1", text, task)
    assert crowd.rows(SENT) == [("Öfnen", 8), ("Öffnen", None)]
    assert read_trails(crowd.store_path).sentences[0].parent.tolist() == [-1, 0, 1]
    assert crowd.ask("w1", "task") == {"done": 1, "task": None}


def test_other_ratings_for_a_finished_task_replace_the_first(crowd):
    task = crowd.send("w1", "Öffnen")
    crowd.ask("w1", "submit", **submission(task, "Öffnen", stars=1))
    assert crowd.rows("SELECT peer_rating FROM trails") == [(1,), (None,)]


def test_a_task_that_was_skipped_in_another_window_can_still_be_sent(crowd):
    task = crowd.task("w1")
    crowd.ask("w1", "skip", task=task["id"])
    crowd.send("w1", "Öffnen", task)
    assert crowd.rows(SENT) == [("Öffnen", None)]


def test_the_clock_runs_on_through_a_reload_and_a_restart(crowd):
    crowd.task("w1")
    crowd.now += 40
    crowd.task("w1")
    crowd.start()
    crowd.now += 2
    crowd.send("w1", "Öffnen")
    assert crowd.rows(SENT) == [("Öffnen", 42)]


def test_the_time_of_a_task_that_was_left_lying_is_unknown(crowd):
    task = crowd.task("w1")
    crowd.now += 86_400
    assert crowd.task("w1")["id"] == task["id"]
    crowd.now += 5
    crowd.send("w1", "Öffnen", task)
    assert crowd.rows(SENT) == [("Öffnen", None)]


def test_a_waiting_page_holds_no_sentence(crowd):
    crowd.invite("w1")
    assert crowd.ask("w1", "has_task")
    assert crowd.task("w2")
    assert not crowd.ask("w1", "has_task")


def test_abandoned_tasks_use_up_no_round_and_a_late_one_still_counts(crowd):
    abandoned = []
    for number in range(5):
        abandoned.append(crowd.task(f"gone-{number}"))
        crowd.now += HELD_SECONDS + 1
    for number in range(4):
        crowd.send(f"w{number}", f"Öffnen {'!' * number}")
    assert crowd.task("w4") is None
    crowd.send("gone-0", "Aufmachen", abandoned[0])
    counts = crowd.ask("editor", "progress")["counts"]
    assert (counts["submissions"], counts["finished"]) == (5, 1)


def test_a_text_is_rated_once_for_all_its_copies(crowd):
    crowd.send("w1", "Offen")
    task = crowd.task("w2")
    assert len(task["versions"]) == 1
    crowd.ask("w2", "submit", **submission(task, "Öffnen", stars=1))
    assert crowd.rows("SELECT peer_rating FROM trails") == [(2,), (1,), (None,)]


def test_a_text_over_the_length_limit_is_refused(unstarted, write):
    unit = '<trans-unit id="1" maxwidth="6" size-unit="char"><source>Open</source><target>Offen</target>'
    file = f'<file source-language="en" target-language="de"><body>{unit}</trans-unit></body></file>'
    crowd = unstarted.start(write("app.xlf", f'<xliff version="1.2">{file}</xliff>'))
    task = crowd.task("w1")
    assert "9 characters, over the limit of 6" in crowd.refusal(
        "w1", "submit", **submission(task, "Aufmachen")
    )
    crowd.send("w1", "Öffnen", task)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        ("Hallo", "{name}"),
        ("Hallo\x07 {name}", "U+0007"),
        ("Привет {name}", "encoding lacks П"),
    ],
)
def test_a_text_that_could_never_be_written_is_refused_whole(unstarted, tmp_path, text, cause):
    crowd = unstarted.start(write_po(tmp_path / "de.po", [("Hello {name}", "Tag {name}")], "ISO-8859-1"))
    assert cause in crowd.refusal("w1", "submit", **submission(crowd.task("w1"), text))
    assert crowd.rows("SELECT text, peer_rating FROM trails") == [("Tag {name}", None)]


def test_people_get_only_their_languages(unstarted, tmp_path):
    files = [
        write_po(tmp_path / f"{code}.po", [("Open", text)])
        for code, text in (("de", "Offen"), ("fr", "Ouvert"))
    ]
    crowd = unstarted.start(*files)
    crowd.invite("w1", languages=["fr"])
    crowd.invite("e1", "expert", languages=["de"])
    assert crowd.send("w1", "Ouvrir")["language"] == "fr"
    assert crowd.task("w1") is None
    assert crowd.ask("e1", "sentence")["sentence"] is None
    crowd.ask("editor", "set_languages", name="w1", languages=[])
    assert crowd.task("w1")["language"] == "de"
    assert "de, fr" in crowd.refusal("editor", "invite", name="w2", role="worker", languages=["ger"])
    assert [person["name"] for person in crowd.ask("editor", "people")] == ["e1", "w1"]


def test_inviting_a_name_again_leaves_its_link_alone(crowd):
    crowd.invite("w1")
    key = crowd.ask("w1", "drafts_key")
    assert "already invited" in crowd.refusal("editor", "invite", name=" w1 ", role="worker")
    assert crowd.task("w1")
    token = crowd.ask("editor", "renew", name="w1")
    assert crowd.post("w1", "task").status_code == 403
    assert crowd.ask(token, "drafts_key") == key
    assert "Nobody named" in crowd.refusal("editor", "renew", name="editor")


def test_withdrawing_a_link_frees_its_sentence(crowd):
    crowd.task("w1")
    assert crowd.task("w2") is None
    crowd.ask("editor", "withdraw", name="w1")
    assert crowd.task("w2")


@pytest.mark.parametrize("copy", ["Öffnen", "Öffnen ", "O\u0308ffnen"])
def test_a_copy_neither_takes_the_win_nor_overturns_the_expert(crowd, copy):
    crowd.send("author", "Öffnen")
    crowd.rank("e1", {"Öffnen": 1, "Offen": 2})
    crowd.send("copier", copy)
    assert crowd.ask("e1", "sentence")["sentence"] is None
    assert wins(crowd) == {"author": 1, "copier": 0}
    crowd.send("third", "Aufmachen")
    assert len(crowd.rank("e1", {"Öffnen": 1, "Aufmachen": 2, "Offen": 3})["versions"]) == 3
    assert best_texts(crowd) == ["Öffnen"]
    assert crowd.rows("SELECT rank FROM trails") == [(3,), (1,), (1,), (2,)]


def test_a_tie_is_shown_as_a_tie(crowd):
    crowd.send("w1", "Öffnen")
    crowd.send("w2", "Aufmachen")
    crowd.rank("e1", {"Öffnen": 1, "Aufmachen": 1, "Offen": 3})
    [sentence] = crowd.ask("editor", "winners")
    assert [(one["place"], one["is_tied"]) for one in sentence["versions"]] == [
        (2, False),
        (1, True),
        (1, True),
    ]
    assert wins(crowd) == {"w1": 1, "w2": 1}


def test_an_expert_replaces_another_only_after_seeing_their_ranks(crowd):
    crowd.send("w1", "Öffnen")
    crowd.invite("e2", "expert")
    stale = crowd.ask("e2", "sentence")["sentence"]
    crowd.rank("e1", {"Öffnen": 1, "Offen": 2})
    other_way = {"Öffnen": 2, "Offen": 1}
    assert "e1 has ranked" in crowd.refusal("e2", "rank", **ranking(stale, other_way))
    assert best_texts(crowd) == ["Öffnen"]

    seen = crowd.ask("e2", "sentence", number=stale["id"])["sentence"]
    assert (seen["other_expert"], [version["rank"] for version in seen["versions"]]) == ("e1", [2, 1])
    crowd.rank("e2", other_way, seen)
    assert best_texts(crowd) == ["Offen"]
    assert [row["other_expert"] for row in crowd.ask("e1", "ranked")] == ["e2"]
    assert crowd.rows("SELECT expert FROM rankings") == [("e1",), ("e2",)]


def test_experts_who_agree_are_in_no_conflict_though_a_copy_came_between(crowd):
    crowd.send("w1", "Öffnen")
    stale = crowd.rank("e1", {"Öffnen": 1, "Offen": 2})
    crowd.send("w2", "Öffnen")
    crowd.rank("e2", {"Öffnen": 1, "Offen": 3}, stale)
    assert crowd.rows("SELECT expert FROM rankings") == [("e1",), ("e2",)]


def test_an_expert_corrects_ranks_and_a_tables_own_are_kept(unstarted, write):
    crowd = unstarted.start(write("t.csv", "sentence_id,source,text,rank\n1,Open,Offen,1\n1,Open,Öffnen,2\n"))
    crowd.invite("e1", "expert")
    sentence = crowd.ask("e1", "sentence", number=1)["sentence"]
    for first, second in ((1, 1), (2, 1), (2, 1)):
        crowd.rank("e1", {"Offen": first, "Öffnen": second}, sentence)
    crowd.start()
    assert best_texts(crowd) == ["Öffnen"]
    kept = crowd.rows("SELECT expert, ranks FROM rankings")
    assert [(expert, list(json.loads(ranks).values())) for expert, ranks in kept] == [
        ("", [1, 2]),
        ("e1", [1, 1]),
        ("e1", [2, 1]),
    ]


@pytest.mark.parametrize(
    ("named", "tagger", "expected"),
    [
        (None, "multilingual", "multilingual-ranker"),
        (None, "runs/ours", "multilingual-ranker"),
        (None, "none", "none"),
        ("crowd", "none", "crowd"),
    ],
)
def test_the_default_ranker_reads_the_source_if_a_tagger_is_on(named, tagger, expected):
    assert ranker.chosen(named, tagger) == expected


def test_only_a_ranker_that_reads_the_source_names_a_best(crowd, longest_wins):
    crowd.send("author", "Aufmachen")
    crowd.send("copier", "Aufmachen")
    for name, by, best in (
        ("multilingual-ranker", "ranker", ["Aufmachen"]),
        ("crowd", "guess", []),
        ("none", None, []),
    ):
        crowd.start(ranker_name=name)
        assert best_texts(crowd) == []
        crowd.rank_all()
        assert crowd.ask("editor", "progress")["counts"]["waiting"] == 0
        assert (crowd.ask("editor", "winners")[0]["by"], best_texts(crowd)) == (by, best)
        assert wins(crowd) == {"author": len(best), "copier": 0}


def test_the_ranker_places_a_new_text_and_keeps_the_experts_tie(crowd, longest_wins):
    crowd.start(ranker_name="multilingual-ranker")
    crowd.send("w1", "Aufmachen")
    crowd.rank("e1", {"Aufmachen": 1, "Offen": 1})
    crowd.send("w2", "Auf")
    crowd.rank_all()
    [sentence] = crowd.ask("editor", "winners")
    assert (sentence["by"], [version["place"] for version in sentence["versions"]]) == ("ranker", [1, 1, 2])
    crowd.start(ranker_name="multilingual-ranker")
    assert crowd.ask("editor", "progress")["counts"]["waiting"] == 0


def test_an_editor_alone_loads_no_ranker(crowd, tmp_path):
    write_po(tmp_path / "de.po", [("Open", "Öffnen")])
    # That folder holds no model, so loading it would fail.
    crowd.start(ranker_name=str(tmp_path))
    crowd.rank_all()
    assert crowd.ask("editor", "progress")["counts"]["waiting"] == 0
    crowd.invite("w1")
    assert crowd.ask("editor", "progress")["counts"]["waiting"] == 1


@pytest.mark.full
def test_the_default_ranker_does_not_take_a_later_wrong_edit_for_the_best(unstarted, tmp_path):
    """The texts are model-written. Each edit is fluent, and changes the meaning."""
    edits = [
        ("Log out", "Abmelden", "Anmelden"),
        (
            "The file could not be saved.",
            "Die Datei konnte nicht gespeichert werden.",
            "Die Datei wurde gespeichert.",
        ),
        ("Delete all messages", "Alle Nachrichten löschen", "Alle Nachrichten senden"),
        ("Your password is too short.", "Ihr Passwort ist zu kurz.", "Ihr Passwort ist zu lang."),
        ("Show the next page", "Nächste Seite anzeigen", "Vorherige Seite anzeigen"),
    ]
    path = write_po(tmp_path / "de.po", [(source, right) for source, right, _ in edits])
    crowd = unstarted.start(path, ranker_name=ranker.chosen(None, "multilingual"))
    wrong = {source: text for source, _, text in edits}
    while task := crowd.task("w1"):
        crowd.send("w1", wrong[plain(task["source"])], task)
    crowd.rank_all()
    winners = crowd.ask("editor", "winners")
    assert [sentence["by"] for sentence in winners] == ["ranker"] * len(edits)
    assert wins(crowd)["w1"] <= 1
