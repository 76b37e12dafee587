"""The web app's server, as scripts use it."""

import concurrent.futures
import contextlib
import signal
import sqlite3
import time

import httpx
import pandas as pd
import pytest

from configs.errors import UserError
from corpora.ranking.trails import read_trails
from postedit.review.store import Store

STORE = "postedit-review.sqlite"


def test_only_a_valid_link_comes_in_and_only_to_its_own_pages(app, catalogue, tmp_path):
    app.start(catalogue(("Open", "Offen")))
    worker, expert = app.invite("worker-1"), app.invite("expert-1", "expert")
    with httpx.Client(trust_env=False, follow_redirects=True) as client:
        assert [client.get(link).status_code for link in (app.link, worker, expert)] == [200] * 3
        for link, pages in ((worker, ("queue", "progress", "ranking")), (expert, ("people", "task"))):
            assert {client.get(link + page).status_code for page in pages} == {404}
        assert client.get(f"{app.link[:-2]}_x/").status_code == 403
        assert client.get(app.link, headers={"Host": "other.example"}).status_code == 400
        status = f"{app.link}api/status"
        assert client.post(status, json={}, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
        assert client.post(status, content="{}", headers={"Content-Type": "text/plain"}).status_code == 415
    for link, action in ((worker, "queue"), (worker, "winners"), (expert, "invite"), (app.link, "_shown")):
        assert app.post(action, link).status_code == 404
    assert app.post("invite", name="editor", role="worker").status_code == 409
    assert app.post("invite", name="x", role="editor").status_code == 422
    assert app.post("check", sentence=1, text="a" * 20_001).status_code == 422
    assert app.post("check", sentence=1, text="a" * 2**20).status_code == 413
    assert app.post("check", sentence=2, text="a").status_code == 409
    assert worker.split("/")[-2].encode() not in (tmp_path / STORE).read_bytes()
    app.ask("withdraw", name="worker-1")
    assert app.post("task", worker).status_code == 403
    assert app.stop(signal.SIGINT) == 130


def test_a_store_is_opened_once_and_other_files_are_left_alone(tmp_path, write):
    with contextlib.closing(Store(tmp_path / STORE)), pytest.raises(UserError, match="has it open"):
        Store(tmp_path / STORE)
    with contextlib.closing(sqlite3.connect(tmp_path / STORE)) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(UserError, match="later release"):
        read_trails(tmp_path / STORE)
    with pytest.raises(UserError, match="cannot be used as a store"):
        Store(write("notes.sqlite", "my notes " * 100))
    assert (tmp_path / "notes.sqlite").read_text() == "my notes " * 100


def test_the_queue_goes_through_every_string_once_with_failed_checks_first(app, catalogue):
    entries = [(f"Page {i}", f"Seite {i + (i % 40 == 39)}") for i in range(120)]
    app.start(catalogue(("Quit", ""), *entries), catalogue(("Page 1", "Page 2"), name="fr.po"))
    found, after = [], None
    while (page := app.ask("queue", language="de", after=after))["rows"]:
        found += [row["source"]["parts"][0] for row in page["rows"]]
        if not (after := page["after"]):
            break
    assert (found[:4], found[-1]) == (["Page 39", "Page 79", "Page 119", "Page 0"], "Quit")
    assert len(set(found)) == len(found) == 121
    assert len(app.ask("queue", rule="number")["rows"]) == 4
    assert len(app.ask("queue", rule="number", file="fr.po")["rows"]) == 1


def test_trails_come_in_whole_and_once_and_nobody_rates_their_own(app, cases, tmp_path):
    table = cases / "files/trails-total-row.csv"
    app.start(table)
    app.restart()
    for ours, theirs in zip(
        *(read_trails(path).sentences for path in (tmp_path / STORE, table)), strict=True
    ):
        for name in ("text", "worker", "parent", "seconds", "peer_rating", "quality"):
            assert list(getattr(ours, name)) == list(getattr(theirs, name))
    link = app.invite("w1")
    task = app.ask("task", link)["task"]
    own, other = task["versions"]
    assert (own["is_own"], other["is_own"], "w2" in str(task)) == (True, False, False)
    values = {"task": task["id"], "parent": own["id"], "text": "Sichern."}
    assert "their own" in app.post("submit", link, ratings={own["id"]: 5}, **values).text
    assert "no task of yours" in app.post("submit", app.invite("w3"), ratings={}, **values).text


def test_twenty_workers_lose_and_repeat_nothing_through_a_kill(app, catalogue, tmp_path):
    # That folder holds no model, so the ranker fails at once, and takes no time from the workers.
    app.start(catalogue(*((f"Page {i}", f"Seite {i}") for i in range(560))), "--ranker", tmp_path)
    links, acknowledged = [app.invite(f"worker-{i}") for i in range(20)], []

    def insisting(action, link, **values):
        for _ in range(600):
            with contextlib.suppress(httpx.TransportError):
                return app.ask(action, link, **values)
            time.sleep(0.2)
        raise TimeoutError

    def work(number):
        for turn in range(100):
            task = insisting("task", links[number])["task"]
            text, ratings = f"Text {number}-{turn}", {version["id"]: 3 for version in task["versions"]}
            insisting(
                "submit", links[number], task=task["id"], ratings=ratings, parent=max(ratings), text=text
            )
            acknowledged.append(text)

    with concurrent.futures.ThreadPoolExecutor(20) as pool:
        working = [pool.submit(work, number) for number in range(20)]
        app.wait_for(lambda: len(acknowledged) > 700 or any(one.done() for one in working))
        app.restart()
        for one in working:
            one.result()
    app.stop()
    frame = read_trails(tmp_path / STORE).table.frame
    submitted = frame[frame.origin == "worker"]
    assert sorted(submitted.text) == sorted(acknowledged)
    assert len(acknowledged) == 2_000
    assert submitted.groupby("sentence_id").size().max() == 4
    assert not submitted.duplicated(["sentence_id", "worker"]).any()
    assert pd.to_numeric(submitted.seconds).gt(0).all()


def test_the_editors_link_outlasts_a_restart_unless_it_is_ended(app, catalogue):
    first = app.start(path := catalogue(("Open", "Offen"))).link
    app.restart()
    assert app.link != first and app.post("status", first).status_code == 200
    app.stop()
    app.start(path, "--end_old_links")
    assert app.post("status", first).status_code == 403
