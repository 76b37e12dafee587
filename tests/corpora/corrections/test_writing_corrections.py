"""Planning and writing a file's corrections, as `postedit apply` and the web app both do."""

import json
import os
import stat
import subprocess

import pytest

from configs.errors import UserError
from configs.reading import PLAIN
from corpora import files, localisation
from corpora.corrections import verifying, writing
from corpora.corrections.records import Cause, Correction

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset={}\\nLanguage: de\\n{}"\n\n'
PLURAL = HEADER.format("UTF-8", "Plural-Forms: nplurals=2; plural=n != 1;\\n")
PLURAL += 'msgid "a file"\nmsgid_plural "files"\nmsgstr[0] ""\nmsgstr[1] ""\n'


def corrections(path, *texts):
    pairs = zip(localisation.segments(path, PLAIN), texts, strict=False)
    return [Correction("", one.id, one.source, [one.translation], text) for one, text in pairs if text]


def written(path, *texts):
    return writing.write(writing.plan(path, PLAIN, corrections(path, *texts)))


def causes(results):
    return [result.refusal and result.refusal.cause for result in results]


def shown(path):
    return [segment.translation for segment in localisation.segments(path, PLAIN)]


@pytest.fixture
def pair(write):
    def write_both(source, translation):
        write("en.json", json.dumps(source))
        return write("de.json", json.dumps(translation))

    return write_both


@pytest.mark.parametrize("changed", ["de.json", "en.json"])
def test_a_file_is_not_written_if_it_or_its_source_changed_since_it_was_read(changed, pair, write):
    path = pair({"a": "Open"}, {"a": "Offen"})
    plan = writing.plan(path, PLAIN, corrections(path, "Öffnen"))
    write(changed, '{"a": "Other"}')
    before = path.read_bytes()
    assert (causes(writing.write(plan)), path.read_bytes()) == ([Cause.FILE], before)


def test_a_failed_write_is_no_success_and_leaves_nothing_behind(pair, monkeypatch):
    def full(path):
        raise OSError(28, "No space left on device")

    path = pair({"a": "Open"}, {"a": "Offen"})
    monkeypatch.setattr(files, "flush", full)
    (result,) = written(path, "Öffnen")
    assert (result.refusal, shown(path)) == ((Cause.FILE, "No space left on device"), ["Offen"])
    assert sorted(one.name for one in path.parent.iterdir()) == ["de.json", "en.json"]


def test_a_text_that_the_file_holds_already_changes_nothing(pair):
    path = pair({"a": "Open"}, {"a": "Offen"})
    first = corrections(path, "Öffnen")
    results = [writing.write(writing.plan(path, PLAIN, first))[0] for _ in range(2)]
    assert [(one.after.translation, one.changes) for one in results] == [("Öffnen", True), ("Öffnen", False)]


def test_a_file_keeps_its_mode_its_owner_and_its_links(pair):
    path = pair({"a": "Open"}, {"a": "Offen"})
    owner = (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(path, *owner)
    path.chmod(0o664)
    umask = os.umask(0o022)
    try:
        written(path, "Öffnen")
    finally:
        os.umask(umask)
    status = path.stat()
    assert (stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid) == (0o664, *owner)
    os.link(path, path.with_name("other"))
    written(path, "Auf")
    assert json.loads(path.with_name("other").read_bytes()) == {"a": "Auf"}


def test_a_character_that_the_encoding_lacks_is_refused_with_that_cause(write):
    entries = 'msgid "Price"\nmsgstr "alt"\n\nmsgid "Door"\nmsgstr "alt"\n'
    path = write("de.po", HEADER.format("ISO-8859-1", "") + entries)
    cause, message = writing.refusal(path, PLAIN, corrections(path, "Preis in €?")[0])
    assert (cause, "encoding lacks € (U+20AC)" in message) == (Cause.TEXT, True)
    assert causes(written(path, "Preis in €?", "Tür")) == [Cause.TEXT, None]
    assert shown(path) == ["alt", "Tür"]


def test_one_form_of_an_empty_plural_may_be_saved_but_is_written_only_with_the_others(write):
    path = write("de.po", PLURAL)
    assert writing.refusal(path, PLAIN, corrections(path, "eine Datei")[0]) is None
    assert (causes(written(path, "eine Datei")), shown(path)) == ([Cause.TEXT], ["", ""])
    assert causes(written(path, "eine Datei", "Glocke\a")) == [Cause.TEXT, Cause.TEXT]
    assert causes(written(path, "eine Datei", "Dateien")) == [None, None]
    subprocess.run(["msgfmt", "-o", os.devnull, path], check=True)


@pytest.mark.parametrize(
    ("source", "old", "typed", "expected"),
    [
        ("Done\n", "alt", "Fertig", "Fertig\n"),
        ("Done\n", "alt\n", "Fertig ", "Fertig \n"),
        ("\nDone", "alt", "Fertig\n", "\nFertig"),
        ("Done", "alt\n", "\nFertig\r\n", "Fertig"),
        ("Done ", "alt\n", "Fertig", "Fertig"),
    ],
)
def test_line_breaks_at_the_ends_follow_the_source_as_msgfmt_demands(source, old, typed, expected, write):
    path = write(
        "de.po", HEADER.format("UTF-8", "") + f"msgid {json.dumps(source)}\nmsgstr {json.dumps(old)}\n"
    )
    written(path, typed)
    assert shown(path) == [expected]
    subprocess.run(["msgfmt", "-o", os.devnull, path], check=True)


def test_what_a_file_lacks_is_written_in_its_own_shape(write):
    plural = {"n_one": "{{count}} file", "n_other": "{{count}} files"}
    write("en.json", json.dumps({"days": ["Monday", "Tuesday"], "none": "Nothing"} | plural))
    path = write("ru.json", '{"none": null, "n_one": "{{count}} файл", "n_other": "{{count}} файла"}')
    new = {"days.0": "Пн", "days.1": "Вт", "none": "Ничего"}
    new |= {"n_few": "{{count}} файла", "n_many": "{{count}} файлов"}
    texts = [new.get(segment.id) for segment in localisation.segments(path, PLAIN)]
    assert causes(written(path, *texts)) == [None] * 5
    content = json.loads(path.read_bytes())
    assert (content["days"], content["none"], content["n_many"]) == (["Пн", "Вт"], "Ничего", new["n_many"])


def test_one_item_of_a_missing_array_may_be_saved_but_is_written_only_with_the_others(pair):
    path = pair({"days": ["Monday", "Tuesday", "Wednesday"]}, {})
    assert writing.refusal(path, PLAIN, corrections(path, None, "Dienstag")[0]) is None
    assert (causes(written(path, None, "Dienstag")), path.read_text()) == ([Cause.TEXT], "{}")


def test_many_refusals_cost_no_more_readings_than_a_few(write, monkeypatch):
    entries = "".join(f'msgid "Price {n}"\nmsgstr "alt"\n\n' for n in range(200))
    path = write("de.po", HEADER.format("ISO-8859-1", "") + entries)
    readings, read = [], verifying.catalogue_of
    monkeypatch.setattr(verifying, "catalogue_of", lambda *given: readings.append(1) or read(*given))
    assert causes(written(path, *["Preis €", "Preis"] * 100)) == [Cause.TEXT, None] * 100
    assert len(readings) == 2


def test_the_search_for_texts_that_break_a_file_is_bounded(pair, monkeypatch):
    def failing(path, reading, new):
        trials.append(new)
        if "bad" in new.values():
            raise UserError("broken")
        return careful(path, reading, new)

    keys = [f"k{number}" for number in range(200)]
    path = pair(dict.fromkeys(keys, "Open {name}"), dict.fromkeys(keys, "alt"))
    trials, careful = [], localisation.with_translations
    monkeypatch.setattr(localisation, "with_translations", failing)
    monkeypatch.setattr(verifying, "_STRINGS_TRIED", 0)
    marked = [one._replace(overrules=True) for one in corrections(path, *["bad", "neu {name}"] * 100)]
    assert causes(writing.write(writing.plan(path, PLAIN, marked))) == [Cause.TEXT, None] * 100
    assert (shown(path), len(trials) <= 40) == (["alt", "neu {name}"] * 100, True)


def test_a_text_that_damages_its_neighbour_is_found_and_the_others_are_written(pair, monkeypatch):
    def careless(path, reading, new):
        return careful(path, reading, {0: "damaged"} | dict(new) if "bad" in new.values() else new)

    path = pair(dict.fromkeys("abcde", "Open"), dict.fromkeys("abcde", "alt"))
    careful = localisation.with_translations
    monkeypatch.setattr(localisation, "with_translations", careless)
    assert causes(written(path, None, "neu", "bad", "neu", "bad")) == [None, Cause.TEXT, None, Cause.TEXT]
    assert shown(path) == ["alt", "neu", "alt", "neu", "alt"]
