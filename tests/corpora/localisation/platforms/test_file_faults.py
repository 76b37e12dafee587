"""Faults of a file that leave each of its strings looking sound, and how they are told."""

from pathlib import Path

import pytest

from configs.errors import UserError
from configs.reading import PLAIN
from corpora import localisation
from postedit.checking import checker
from postedit.checking.rules import Rules


def test_a_broken_source_is_named_as_its_translations_are(put, tmp_path, monkeypatch):
    put("locales/en.json", '{"a": "Open",, }')
    put("locales/de.json", '{"a": "Öffnen"}')
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=r"^locales/en\.json, line 1: not JSON"):
        localisation.read(Path("locales/de.json"), PLAIN)


@pytest.mark.parametrize(("other", "is_note"), [("Auf", False), ("Öffnen", True)])
def test_a_key_that_stands_twice_in_a_string_catalogue(other, is_note, put):
    entry = '"Open": {"localizations": {"de": {"stringUnit": {"state": "translated", "value": "TEXT"}}}}'
    entries = ",".join(entry.replace("TEXT", text) for text in (other, "Öffnen"))
    file = put("Localizable.xcstrings", '{"sourceLanguage": "en", "strings": {' + entries + "}}")
    (found,) = file.findings(notes=is_note)
    assert "'Open' is defined twice" in found
    assert not file.findings(notes=not is_note)


@pytest.mark.parametrize(("language", "notes"), [("ru", 1), ("pl", 1), ("de", 0), ("fr", 0), ("he", 0)])
def test_two_plural_forms_are_noted_in_a_language_that_has_more(language, notes, put):
    header = f'msgid ""\nmsgstr "Language: {language}\\nPlural-Forms: nplurals=2; plural=n != 1;\\n"\n\n'
    plural = 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "%d a"\nmsgstr[1] "%d b"\n'
    file = put("messages.po", header + plural)
    assert not file.findings()
    assert sum("nplurals is 2, but" in note for note in file.findings(notes=True)) == notes


def test_a_number_or_a_truth_value_in_place_of_a_text_is_noted_and_can_be_corrected(put):
    put("locales/en.json", '{"a": "Open", "b": "No", "c": "Close", "width": 3}')
    file = put("locales/de.json", '{"a": 3, "b": false, "c": null, "width": 4}')
    assert not file.findings()
    assert [note for note in file.findings(notes=True) if " file: " in note] == [
        "a file: a holds 3, where its source has a text",
        "b file: b holds false, where its source has a text",
    ]
    assert not file.correct({"b": "Nein"})
    assert '"b": "Nein"' in file.text


STRING = '<string name="files">Files</string>'
PLURAL = '<plurals name="files"><item quantity="other">Files</item></plurals>'


@pytest.mark.parametrize(
    ("source", "translation", "cause"), [(PLURAL, STRING, "has a plural"), (STRING, PLURAL, "has no plural")]
)
def test_an_android_resource_of_another_kind_than_its_source_says_so(source, translation, cause, put):
    resources = '<resources><string name="open">Open</string>{}</resources>'
    put("res/values/strings.xml", resources.format(source))
    file = put("res/values-de/strings.xml", resources.format(translation))
    assert any(f"obsolete: the source {cause} under this key" in note for note in file.findings(notes=True))


def test_a_fault_of_a_file_keeps_its_language_when_one_is_asked_for(put):
    put("locales/en.json", '{"a": "Open"}')
    file = put("locales/de.json", '{"b": "Öffnen"}')
    findings = checker.check([file.path], PLAIN, Rules(), None, languages=["de"]).findings
    assert [one.segment.details.language for one in findings if one.rule == "file"] == ["de"]
