"""Strings that cannot be written each by itself: those that YAML shares, and the items of an array."""

import pytest
import yaml

from configs.reading import PLAIN
from corpora import localisation
from corpora.corrections import writing
from corpora.corrections.records import Correction

ARRAY = '<resources><string-array name="days">{}</string-array></resources>'
DAYS = ARRAY.format("<item>Monday</item><item>Tuesday</item><item>Wednesday</item>")


def corrections(folder, files):
    """Writes a source and its translation, and returns the latter with a correction of each string."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(content)
    segments = localisation.read(path, PLAIN).segments
    return path, [Correction("", one.id, one.source, [one.translation], "Neu") for one in segments]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("a: Open\nb: Opened\n", "a: &x Offen\nb: *x\n"),
        ("a: {k: Open}\nb: {k: Opened}\n", "a: &x {k: Offen}\nb: *x\n"),
        ("a: {k: Open}\nb: {k: Opened}\n", "a: &x {k: Offen}\nb:\n  <<: *x\n"),
    ],
)
def test_a_text_that_an_alias_shows_for_another_source_is_refused(source, translation, tmp_path):
    path, (first, _) = corrections(tmp_path, {"en.yml": source, "de.yml": translation})
    (result,) = writing.write(writing.plan(path, PLAIN, [first]))
    assert ("by an alias" in result.refusal.message, path.read_text()) == (True, translation)


def test_keys_that_share_a_text_in_the_source_too_change_together(tmp_path):
    files = {"en.yml": "a: &x Open\nb: *x\n", "de.yml": "a: &x Offen\nb: *x\n"}
    path, (first, *_) = corrections(tmp_path, files)
    writing.write(writing.plan(path, PLAIN, [first]))
    assert yaml.safe_load(path.read_text()) == {"a": "Neu", "b": "Neu"}


@pytest.mark.parametrize(
    "files",
    [
        {"en.json": '{"a": {"days": ["Monday", "Tuesday", "Wednesday"]}}', "de.json": "{}"},
        {"en.json": '{"days": [{"t": "Monday", "s": "Mon"}, {"t": "Tuesday"}]}', "de.json": "{}"},
        {"en.yml": "en:\n  days: [~, Monday, Tuesday, Wednesday]\n", "de.yml": "de:\n"},
        {"values/strings.xml": DAYS, "values-de/strings.xml": "<resources></resources>"},
    ],
)
def test_each_item_of_a_missing_array_can_be_saved_and_all_are_written_together(files, tmp_path):
    path, items = corrections(tmp_path, files)
    assert [writing.refusal(path, PLAIN, item) for item in items] == [None] * 3
    assert all(result.refusal for result in writing.plan(path, PLAIN, items[1:]).results)
    writing.write(writing.plan(path, PLAIN, items))
    assert [one.translation for one in localisation.read(path, PLAIN).segments] == ["Neu"] * 3
