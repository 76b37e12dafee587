"""A review store of format version 1 opens whole, and every reader takes it before and after its upgrade."""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import pytest

from corpora.ranking.trails import read_trails
from corpora.tagging.reading import read_corpus
from postedit.review import links, schema
from postedit.review.store import Store
from tests.postedit.review.crowds import plain
from tests.postedit.review.desks import Desk, edit_of

STORE = Path("postedit-review.sqlite")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("review-store-1.tar.xz"), tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("stored.json").read_text())


@pytest.fixture
def desk(stored):
    started = Desk().start()
    yield started
    started.stop()


def rows(query, path=STORE):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        return list(map(dict, database.execute(query)))


def test_every_reader_gives_the_same_before_and_after_the_upgrade(stored, command):
    def read():
        for words in (["--output=trails.csv"], ["--post_edits", "--output=edits.csv"]):
            assert command("import", STORE, *words).status == 0
        trails = [(s.source, s.text, s.worker, str(s.quality)) for s in read_trails(STORE).sentences]
        return (
            trails,
            read_corpus(STORE).segments,
            Path("trails.csv").read_text(),
            Path("edits.csv").read_text(),
        )

    content, before = STORE.read_bytes(), read()
    assert STORE.read_bytes() == content and rows("PRAGMA user_version") == [{"user_version": 1}]
    assert [s.post_edit for s in before[1]] == [row["post_edit"] for row in stored["corpus"]]
    Store(STORE).close()
    assert rows("PRAGMA user_version") == [{"user_version": 2}] and read() == before


def test_no_row_is_lost_and_the_links_hold(stored, desk):
    for name in ("trails", "corpus", "tasks", "ratings"):
        columns = ", ".join(stored[name][0])
        assert rows(f"SELECT {columns} FROM {name}") == stored[name]
    with desk.session.store.transaction() as database:
        assert all(links.holder(database, token).name == name for name, token in stored["tokens"].items())


def test_the_editor_goes_on_where_they_were(desk):
    states = {plain(row["source"]): (row["state"], edit_of(row)) for row in desk.rows()}
    assert states == {
        "Page 3": ("open", None),
        "Past 7 days": ("correct", None),
        "Open": ("edited", "Öffnen"),
        "Close": ("written", None),
        "%d file": ("open", None),
        "%d files": ("edited", "%d Dateien"),
        "Save all files": ("conflict", "Datei speichern"),
        "Quit": ("open", None),
    }
    best = desk.row("Page 3")["suggestions"][0]
    assert (plain(best["text"]), best["worker"], best["is_best"]) == ("Seite 3", "worker-1", True)
    baseline = Path("postedit-baseline.jsonl")
    entry = json.loads(baseline.read_text())
    assert desk.turn("undo")["findings"][0]["rule"] == "number" and not baseline.read_text()
    assert plain(desk.turn("undo")["source"]) == "Open" and len(desk.rows("edited")) == 2
    assert [desk.turn("redo")["state"] for _ in range(2)] == ["edited", "correct"]
    assert json.loads(baseline.read_text()) == entry
    assert desk.write() == {"written": 2, "problems": []}
    assert read_corpus("de.po").translations[2:] == ["Öffnen", "Schließen", "%d Datei", "%d Dateien"]


def test_an_upgraded_store_has_the_tables_of_a_new_one(stored):
    columns = """
        SELECT t.name AS owner, c.name, c.type, c."notnull", c.dflt_value, c.pk
        FROM sqlite_schema t, pragma_table_info(t.name) c ORDER BY 1, 2"""
    indexes = "SELECT name, sql FROM sqlite_schema WHERE type IN ('index', 'view') ORDER BY name"
    for path in (STORE, Path("new.sqlite")):
        Store(path).close()
    for query in (columns, indexes):
        assert rows(query) == rows(query, "new.sqlite")


def test_an_upgrade_that_fails_leaves_the_store_as_it_was(stored, monkeypatch):
    content, scripts = STORE.read_bytes(), schema._scripts
    monkeypatch.setattr(schema, "_scripts", lambda ending: [*scripts(ending), "SELECT * FROM nowhere;"])
    with contextlib.closing(sqlite3.connect(STORE)) as database, pytest.raises(sqlite3.OperationalError):
        schema.prepare(database, STORE)
    assert STORE.read_bytes() == content
