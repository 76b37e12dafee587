import json

import pandas as pd
import pytest

from benchmarks import replanted_errors
from trainers.material.corrections import Correction
from trainers.material.projects import Project

ENGLISH = {"paste": "Paste", "save": "Save", "open": "Open a file", "close": "Close", "new": "New"}
GERMAN = {
    "paste": "Einfügen",
    "save": "Speichern",
    "open": "Datei öffnen",
    "close": "Schließen",
    "new": "Neu",
}


def change(key, source, before, label):
    return Correction("app", "de", "de", key, source, before, GERMAN[key], label, True)


@pytest.mark.parametrize(("others", "left"), [(0, 5), (2, 3)])
def test_earlier_texts_go_back_unless_their_english_has_changed(others, left, write, tmp_path):
    write("en.json", json.dumps(ENGLISH))
    german = write("de.json", json.dumps(GERMAN))
    rows = [
        change("paste", "Paste", "Kleister", "sense"),
        change("save", "Save", "Sichern", "acceptable"),
        change("open", "Open", "Offen", "sense"),
    ]
    project = Project("app", "test", "", "", "", "{locale}.json")
    kept = replanted_errors.replant(list(replanted_errors.strings_of(project, tmp_path, rows)), others)
    written = {key: text for key, text in json.loads(german.read_bytes()).items() if text}
    expected = GERMAN | {"paste": "Kleister", "save": "Sichern"}
    assert written == {string.segment.id: expected[string.segment.id] for string in kept}
    assert len(written) == left and "paste" in written


def test_each_kind_of_error_is_compared_with_the_other_strings_alone():
    others = [("", number / 100, number == 19) for number in range(20)]
    errors = [("meaning", 0.9, True), ("sense", 0.8, True), ("sense", 0.095, False)]
    rows = pd.DataFrame(others + errors, columns=["label", "probability", "flagged"])
    assert replanted_errors.figures("app", rows)[1:] == pytest.approx(
        [3, 20, 2.5 / 3, 2 / 3, 1, 0.5, 2 / 3, 0.05]
    )
