from pathlib import Path

import pytest

from corpora.checks import dictionaries, spelling
from corpora.checks.terms import Terms
from corpora.segments import Catalogue, Details, Segment

# Lower Sorbian has no dictionary on most machines, so these model-written words stand in for one.
WORDS = ["datei", "öffnen", "speichern", "ordner", "neuer", "die", "nicht", "gefunden"]


@pytest.fixture
def noted(tmp_path):
    (tmp_path / "dsb_DE.aff").write_text("SET UTF-8\n")
    (tmp_path / "dsb_DE.dic").write_text("\n".join([str(len(WORDS)), *WORDS]) + "\n", encoding="utf-8")

    def run(*pairs, language="dsb", kept=()):
        details = Details(language=language)
        segments = [Segment(str(n), *pair, details=details) for n, pair in enumerate(pairs)]
        faults = spelling.faults([Catalogue(Path("a"), segments)], Terms(None, kept, [tmp_path]))
        return [message.split('"')[1] for _, _, message in faults]

    return run


def test_a_word_that_the_dictionary_lacks_is_noted(noted):
    assert noted(("Open file", "Datei öfnen"), ("Save file", "Datei speichern")) == ["öfnen"]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Open widget", "Widget öffnen"),
        ("Open widget", "Widgeten öffnen"),
        ("Open {thing}", "{ding} öffnen"),
        ("Open the settings", "einst.conf öffnen"),
        ("&Open", "Ö&ffnen"),
        ("File folder", "Dateiordner"),
        ("Open it", "XyLo öffnen"),
    ],
)
def test_the_sources_words_codes_names_and_compounds_pass(noted, source, translation):
    assert noted((source, translation)) == []


def test_a_word_that_the_catalogue_uses_often_or_keeps_passes(noted):
    pairs = [("Open", "Kachel öffnen"), ("Save", "Kachel speichern"), ("New", "Neuer Kachel")]
    assert noted(*pairs[:2]) == ["Kachel", "Kachel"]
    assert noted(*pairs) == noted(pairs[0], kept=["Kachel"]) == []


def test_a_dictionary_that_fits_badly_notes_only_what_is_one_slip_from_a_right_word(noted):
    strange = [("Open", f"{letter * 6} öffnen") for letter in "abcdefgh"]
    assert noted(*strange, ("Save", "speichern"), ("Save it", "Datei spiechern")) == ["spiechern"]


def test_a_language_without_a_dictionary_gets_no_note(noted):
    assert noted(("Open file", "Datei öfnen"), language="hsb") == []


def test_a_dictionary_of_another_script_is_not_taken(tmp_path):
    for ending in ("aff", "dic"):
        (tmp_path / f"sr_RS.{ending}").touch()
    assert dictionaries.find("sr", [tmp_path]) == tmp_path / "sr_RS.dic"
    assert dictionaries.find("sr-Latn", [tmp_path]) != tmp_path / "sr_RS.dic"
