import io
import json
import subprocess

import pandas as pd
import pytest

from configs.errors import UserError
from configs.reading import PLAIN
from corpora.histories import import_trails
from corpora.ranking import trails


def tree(path):
    """Returns each version's text, its parent's, its worker and whether it is current."""
    frame = import_trails([path], PLAIN)
    trails.from_frame(frame)
    parents = frame.parent_id.map(dict(zip(frame.translation_id, frame.text, strict=True))).fillna("")
    return list(zip(frame.text, parents, frame.worker, frame.is_current, strict=True))


def test_weblate_changes(samples):
    assert tree(samples / "weblate.json") == [
        ("Offen die Akte.", "", "", False),
        ("Öffnen Sie die Datei.", "Offen die Akte.", "editor-1", True),
        ("Offen die Akte.", "Offen die Akte.", "editor-2", False),
        ("Datei", "", "", True),
        ("Akten", "", "", False),
        ("Dateien", "Akten", "editor-1", True),
    ]


def test_an_import_is_ranked_with_its_duplicates_marked(samples, command, tmp_path):
    command("import", samples / "weblate.json", samples / "job.xlf", "--output", tmp_path / "trails.xlsx")
    ranked = pd.read_csv(io.StringIO(command("rank", tmp_path / "trails.xlsx", "--model", "crowd").out))
    assert ranked[ranked.duplicate].origin.tolist() == ["suggestion"]
    assert ranked[ranked.unit == "13[1]"].source.tolist() == ["files"] * 2


@pytest.mark.parametrize(
    ("name", "versions"),
    [
        (
            "job.xlf",
            [
                ("Offen die Akte.", "", "engine", False),
                ("Öffnen Sie die Akte.", "Offen die Akte.", "editor-1", False),
                ("Öffnen Sie die <g1>Datei</g1>.", "Öffnen Sie die Akte.", "editor-2", True),
                ("Datei öffnen.", "", "", False),
                ("Ja", "", "", True),
            ],
        ),
        ("job2.xlf", [("Zu", "", "editor-1", False), ("Schließen", "Zu", "", True), ("Nah", "", "", False)]),
        (
            "job.sdlxliff",
            [
                ("Öffnen Sie die Akte.", "", "", False),
                ("Öffnen Sie die Datei.", "Öffnen Sie die Akte.", "editor-1", True),
            ],
        ),
        (
            "job.mqxliff",
            [
                ("Offen die Akte.", "", "engine", False),
                ("Öffnen Sie die Datei.!", "Offen die Akte.", "", False),
            ],
        ),
    ],
)
def test_earlier_versions_in_xliff(name, versions, samples):
    assert tree(samples / name)[: len(versions)] == versions


def test_git_follows_a_rename_a_merge_and_a_broken_commit(write, tmp_path):
    def git(*words, author="engine"):
        settings = [
            "-c",
            f"user.name={author}",
            "-c",
            "user.email=a@example.org",
            "-c",
            "commit.gpgsign=false",
        ]
        subprocess.run(["git", *settings, *words], cwd=tmp_path, capture_output=True, check=True)

    def commit(name, text, author):
        write(name, f'# A comment that lets git see a rename.\nmsgid "Open"\nmsgstr "{text}"\n')
        git("add", ".")
        git("commit", "-m", "Edit", author=author)

    with pytest.raises(UserError, match="git says"):
        tree(write("old.po", 'msgid "Open"\nmsgstr ""\n'))
    git("init", "-b", "main")
    commit("old.po", "Offen", "engine")
    git("mv", "--", "old.po", "-de*.po")
    commit("-de*.po", "Offen", "nobody")
    git("checkout", "-b", "side")
    commit("-de*.po", "Auf", "editor-1")
    git("checkout", "main")
    commit("-de*.po", "Öffnen", "editor-2")
    git("merge", "-s", "ours", "side", "-m", "Merge")
    commit("-de*.po", 'Bro"ken', "nobody")
    commit("-de*.po", "Öffnen!", "editor-3")
    versions = {row[0]: row[1:] for row in tree(tmp_path / "-de*.po")}
    assert versions.pop("Öffnen!")[1:] == ("editor-3", True)
    assert versions.pop("Auf") == ("Offen", "editor-1", False)
    assert versions == {"Offen": ("", "engine", False), "Öffnen": ("Offen", "editor-2", False)}


CHANGE = {"unit": "/api/units/1/", "action": 2, "timestamp": "2026-01-01T09:00:00Z", "target": "a"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps([CHANGE]), "Add the pages of /api/units/"),
        (json.dumps([CHANGE, CHANGE | {"timestamp": "soon"}]), "record 2: is not a change"),
        ('{"detail": "Not found."}', "record 1: is not a change"),
        ("[]\n<html>", "line 2: not JSON"),
        ("[]", "holds no change"),
    ],
)
def test_mistakes_in_weblate_pages(text, message, write):
    with pytest.raises(UserError, match=message):
        tree(write("a.json", text))
