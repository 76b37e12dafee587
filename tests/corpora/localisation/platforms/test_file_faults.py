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
