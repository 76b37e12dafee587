"""The editor's decisions, and what outside changes make of them."""

import json
import shutil
from pathlib import Path

import pytest

from configs.errors import UserError
from corpora.tagging.reading import read_corpus
from tests.postedit.review.crowds import plain, write_po
from tests.postedit.review.desks import edit_of

STORE, BASELINE = Path("postedit-review.sqlite"), Path("postedit-baseline.jsonl")
PLURAL = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: ru\\n"
"Plural-Forms: nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : "
"n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;\\n"

#, fuzzy, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d файл"
msgstr[1] "%d файла"
msgstr[2] "%d файлов"
"""


def put(name, **texts):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(texts, ensure_ascii=False, indent=2))


def entries():
    lines = BASELINE.read_text().splitlines() if BASELINE.exists() else []
    return [json.loads(line) for line in lines]


@pytest.fixture
def edited(desk):
    """A project of JSON files, with one edit saved."""
    put("locales/en.json", save="Save the file", quit="Quit", help="Help")
    put("locales/de.json", save="Akte retten", quit="Beenden", help="Hilfe")
    desk.start().save(desk.row("Save the file"), "Datei speichern")
    return desk


def test_saving_an_unchanged_text_accepts_nothing(desk, catalogue):
    desk.start(catalogue(("Hello {name}", "Hallo"), ("Page 3", "Seite 4")))
    for row in desk.rows():
        with pytest.raises(UserError, match="Not saved"):
            desk.save(row, plain(row["translation"]))
    assert [row["state"] for row in desk.rows()] == ["open", "open"] and not entries()


def test_marking_as_correct_accepts_only_what_was_shown(desk, catalogue, write, command):
    path = catalogue(("Past 7 days", "Letzte 8 Tage"))
    row = desk.start(path).row("Past 7 days")
    with pytest.raises(UserError, match="a new finding"):
        desk.confirm(row | {"findings": []})
    assert desk.confirm(row)["state"] == "correct"
    assert [entry["rule"] for entry in entries()] == ["number"]
    assert command("check", path, "--model=none").status == 0
    terms = write("terms.csv", "source,translation\npast,vergangen\n")
    assert command("check", path, "--model=none", "--glossary", terms).status == 1
    row = desk.start(path, "--glossary", terms).row("Past 7 days")
    assert (row["state"], [one["rule"] for one in row["findings"]]) == ("open", ["glossary"])


def test_a_text_that_was_never_shown_is_not_marked(desk, catalogue):
    row = desk.start(catalogue(("Past 7 days", "Letzte 8 Tage"))).row("Past 7 days")
    catalogue(("Past 7 days", "Letzter Monat"))
    with pytest.raises(UserError, match="has changed in its file"):
        desk.confirm(row)
    assert not entries()


def test_marking_an_edited_string_keeps_the_edit(edited):
    with pytest.raises(UserError, match="you have an edit"):
        edited.confirm(edited.row("Save the file"))
    assert edit_of(edited.row("Save the file")) == "Datei speichern"


@pytest.mark.parametrize("translation", ["Letzte 8 Tage", "Letzte Woche"])
def test_a_string_is_correct_only_while_its_entry_is_there(desk, catalogue, translation):
    path = catalogue(("Past 7 days", translation))
    desk.confirm(desk.start(path).row("Past 7 days"))
    kept = BASELINE.read_bytes()
    BASELINE.unlink()
    for row in (desk.follow().row("Past 7 days"), desk.start().row("Past 7 days")):
        assert (row["state"], row["findings"][0]["rule"]) == ("open", "number")
    assert read_corpus(STORE).segments[0].post_edit is None
    BASELINE.write_bytes(kept)
    assert desk.follow().row("Past 7 days")["state"] == "correct"
    assert desk.drop(desk.row("Past 7 days"))["state"] == "open" and not entries()


def test_what_a_colleague_accepts_leaves_the_queue_and_is_no_label(desk, catalogue, command):
    desk.start(catalogue(("Page 3", "Seite 4")))
    command("check", "de.po", "--model=none", "--update_baseline")
    row = desk.follow().row("Page 3")
    assert (row["state"], row["findings"], row["accepted"][0]["rule"]) == ("correct", [], "number")
    assert read_corpus(STORE).segments[0].post_edit is None


def test_a_note_that_compares_two_files_follows_both(desk, catalogue):
    desk.start(
        catalogue(("Delete the file", "Datei löschen")),
        catalogue(("Delete the file", "Akte tilgen"), name="de-x.po"),
    )
    assert [one["rule"] for row in desk.rows() for one in row["findings"]] == ["consistency"]
    catalogue(("Delete the file", "Akte tilgen"))
    assert not any(row["findings"] for row in desk.follow().rows())


def test_a_broken_baseline_is_reported_and_keeps_no_edit_from_being_saved(desk, catalogue):
    desk.start(catalogue(("Page 3", "Seite 4")))
    BASELINE.write_text("<<<<<<< HEAD\n")
    assert "line 1" in desk.follow().ask("status")["problems"][0]
    assert desk.save(desk.row("Page 3"), "Seite 3")["state"] == "edited"
    BASELINE.unlink()
    assert not desk.follow().ask("status")["problems"]


def test_undo_has_a_redo_and_both_last_through_a_restart(desk, catalogue):
    desk.start(catalogue(("Open", "Offen"), ("Past 7 days", "Letzte 8 Tage")))
    desk.save(desk.row("Open"), "Öffnen")
    desk.confirm(desk.row("Past 7 days"))
    assert [desk.turn("undo")["state"] for _ in range(2)] == ["open", "open"] and not entries()
    desk.start()
    assert edit_of(desk.turn("redo")) == "Öffnen"
    assert desk.turn("redo")["state"] == "correct" and len(entries()) == 1


def test_a_request_that_is_sent_twice_counts_once(edited):
    row = edited.row("Quit")
    assert edited.save(row, "Verlassen") == edited.save(row, "Verlassen")
    step = edited.ask("status")["steps"]["undo"]
    assert edited.ask("undo", step=step) == edited.ask("undo", step=step)
    assert [edit_of(row) for row in edited.rows("edited")] == ["Datei speichern"]


def test_a_second_tab_cannot_replace_what_it_has_not_seen(edited):
    row = edited.row("Quit")
    edited.save(row, "Verlassen")
    for act in (lambda: edited.save(row, "Ende"), lambda: edited.confirm(row), lambda: edited.drop(row)):
        with pytest.raises(UserError, match="another tab"):
            act()
    assert edit_of(edited.row("Quit")) == "Verlassen"


@pytest.mark.parametrize("takes_in", ["follow", "start"])
def test_an_edit_is_shown_beside_its_new_source_and_returns_with_the_old(edited, takes_in):
    put("locales/en.json", save="Save all files", quit="Quit", help="Help")
    row = getattr(edited, takes_in)().rows("open")[0]
    assert (row["state"], plain(row["source"]), edit_of(row)) == (
        "conflict",
        "Save all files",
        "Datei speichern",
    )
    assert plain(row["made_for"]["source"]) == "Save the file"
    assert edited.ask("changes") == {"files": [], "conflicts": 1}
    assert [s.post_edit for s in read_corpus(STORE).segments if s.source == "Save all files"] == [None]
    put("locales/en.json", save="Save the file", quit="Quit", help="Help")
    assert getattr(edited, takes_in)().row("Save the file")["state"] == "edited"


@pytest.mark.parametrize("translation", ["Akte retten", ""])
def test_an_edit_finds_a_po_entry_whose_source_changed(desk, catalogue, translation):
    desk.start(catalogue(("Save the file", "Akte retten"), ("Save the files", "Dateien speichern")))
    desk.save(desk.row("Save the file"), "Datei speichern")
    catalogue(("Save the file.", translation), ("Save the files", "Dateien speichern"), ("New", ""))
    assert edit_of(desk.follow().row("Save the file.")) == "Datei speichern"


@pytest.mark.parametrize("takes_in", ["follow", "start"])
def test_an_edit_follows_its_folder(edited, takes_in):
    Path("locales").rename("i18n")
    assert getattr(edited, takes_in)().row("Save the file", "i18n/")["state"] == "edited"
    assert edited.write()["written"] == 1 and "Datei speichern" in Path("i18n/de.json").read_text()


def test_an_edit_is_written_to_neither_of_two_files_that_may_be_its_own(edited):
    shutil.copytree("locales", "admin/locales")
    Path("locales").rename("i18n")
    [row] = edited.start().rows("conflict")
    assert (row["is_listed"], edit_of(row)) == (False, "Datei speichern")
    assert edited.write()["written"] == 0


def test_an_edit_outlasts_its_string_and_a_broken_file(edited):
    put("locales/en.json", quit="Quit", help="Help")
    assert edit_of(edited.follow().rows("conflict")[0]) == "Datei speichern"
    put("locales/en.json", save="Save the file", quit="Quit", help="Help")
    whole = Path("locales/de.json").read_bytes()
    Path("locales/de.json").write_bytes(whole[:20])
    assert "de.json" in edited.follow().ask("status")["problems"][0]
    Path("locales/de.json").write_bytes(whole)
    assert edited.follow().row("Save the file")["state"] == "edited"
    assert not edited.ask("status")["problems"]


@pytest.mark.parametrize("theirs", ["Datei sichern", "Akte\xa0retten"])
def test_a_conflict_shows_both_texts_and_is_settled_without_a_restart(edited, theirs):
    seen = edited.ask("changes")
    put("locales/de.json", save=theirs, quit="Beenden", help="Hilfe")
    outcome = edited.write(seen)
    assert outcome["written"] == 0 and "changed since" in outcome["problems"][0]
    row = edited.row("Save the file")
    assert (row["state"], plain(row["translation"]), edit_of(row)) == ("conflict", theirs, "Datei speichern")
    assert edited.drop(row)["state"] == "open"
    assert edited.save(edited.turn("undo"), "Datei speichern")["state"] == "edited"
    assert edited.write() == {"written": 1, "problems": []}
    assert read_corpus("locales/de.json").translations[0] == "Datei speichern"


def test_a_text_typed_while_the_file_changed_is_kept_as_a_conflict(edited):
    row = edited.row("Quit")
    put("locales/de.json", save="Akte retten", quit="Schluss", help="Hilfe")
    assert edited.follow().save(row, "Verlassen")["state"] == "conflict"


def test_an_edit_that_another_tab_has_written_is_not_called_dropped(edited):
    row = edited.row("Save the file")
    edited.write()
    with pytest.raises(UserError, match="nothing to drop"):
        edited.drop(row)


def test_an_edit_that_was_not_shown_is_not_written(edited):
    seen = edited.ask("changes")
    edited.save(edited.row("Quit"), "Verlassen")
    assert edited.write(seen)["written"] == 0 and "Verlassen" not in Path("locales/de.json").read_text()


@pytest.mark.parametrize(("text", "cause"), [("Öffnen…", "U\\+2026|…"), ("Öff\x07nen", "U\\+0007")])
def test_what_cannot_be_written_is_refused_at_saving(desk, text, cause):
    desk.start(write_po(Path("de.po"), [("Open", "Offen")], "ISO-8859-1"))
    with pytest.raises(UserError, match=cause):
        desk.save(desk.row("Open"), text)
    assert desk.save(desk.row("Open"), "Öffnen")["state"] == "edited"


def test_a_missing_form_and_a_null_can_be_saved_and_written(desk):
    put("locales/en.json", file_one="{{count}} file", file_other="{{count}} files", quit="Quit")
    put("locales/ru.json", file_one="{{count}} файл", file_many="{{count}} файлов", quit=None)
    [few] = [row for row in desk.start().rows() if row["form"] == "few"]
    assert few["examples"] == ["2", "3", "4", "22"]
    desk.save(few, "{{count}} файла")
    desk.save(desk.row("Quit"), "Выйти")
    assert desk.write() == {"written": 2, "problems": []}
    written = json.loads(Path("locales/ru.json").read_text())
    assert (written["file_few"], written["quit"]) == ("{{count}} файла", "Выйти")


def test_a_fuzzy_plural_is_written_once_every_form_is_accepted(desk, write):
    path = write("ru.po", PLURAL)
    first, *others = desk.start(path).rows()
    desk.confirm(first)
    assert desk.ask("changes")["files"][0]["rows"][0]["stays_fuzzy"]
    assert desk.write()["written"] == 0 and "fuzzy" in path.read_text()
    for row in others:
        desk.confirm(row)
    assert desk.write()["written"] == 3 and "fuzzy" not in path.read_text()
    assert len(desk.rows("written")) == 3 and not entries()


def test_the_store_is_a_corpus_of_what_the_editor_has_seen(desk, catalogue, command, tmp_path):
    desk.start(catalogue(("Open", "Offen"), ("Close", "Schließen"), ("Save", "Retten"), ("Quit", "")))
    desk.save(desk.row("Open"), "Öffne")
    desk.write()
    desk.save(desk.row("Open"), "Öffnen")
    desk.confirm(desk.row("Close"))
    desk.drop(desk.save(desk.row("Save"), "Bergen"))
    expected = [("Offen", "Öffnen"), ("Schließen", "Schließen"), ("Retten", None)]
    assert [(s.translation, s.post_edit) for s in read_corpus(STORE).segments] == expected
    command("import", STORE, "--post_edits", "--output", tmp_path / "edits.csv")
    assert [(s.translation, s.post_edit) for s in read_corpus(tmp_path / "edits.csv").segments] == expected
    desk.drop(desk.row("Open"))
    assert read_corpus(STORE).segments[0].post_edit == "Öffne"
