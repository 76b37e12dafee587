"""Faults of a file that leave each of its strings looking sound, and how they are told."""

from pathlib import Path

import pytest

from configs.errors import UserError
from configs.reading import PLAIN
from corpora import localisation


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
