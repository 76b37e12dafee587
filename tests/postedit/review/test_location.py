"""Where the store is, and who sees it."""

import subprocess
from pathlib import Path

import pytest

from postedit.review import location
from tests.postedit.review.crowds import write_po
from tests.postedit.review.desks import edit_of


def git(folder, *words):
    return subprocess.run(["git", *words], cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(("first", "is_repository"), [(".", False), ("po", True)])
def test_every_folder_of_a_project_has_the_same_store(desk, tmp_path, monkeypatch, first, is_repository):
    Path("po").mkdir()
    write_po(Path("po/de.po"), [("Open", "Offen")])
    if is_repository:
        git(tmp_path, "init")
    monkeypatch.chdir(first)
    desk.save(desk.start().row("Open"), "Öffnen")
    for folder in ("po", "."):
        desk.stop()
        monkeypatch.chdir(tmp_path / folder)
        assert edit_of(desk.start().row("Open")) == "Öffnen"
    assert list(tmp_path.rglob("*.sqlite")) == [tmp_path / location.DEFAULT_NAME]


def test_a_repository_does_not_use_the_store_of_the_folder_above(tmp_path, monkeypatch, write):
    write(location.DEFAULT_NAME, "")
    git(tmp_path, "init", "inner")
    monkeypatch.chdir(tmp_path / "inner")
    assert location.default() == Path(location.DEFAULT_NAME)


@pytest.mark.parametrize("words", [[], ["--store=my [old] work/a*.sqlite"]])
def test_git_does_not_pick_up_the_store(app, catalogue, tmp_path, words):
    git(tmp_path, "init")
    (tmp_path / "my [old] work").mkdir()
    app.start(catalogue(("Open", "Offen")), *words)
    git(tmp_path, "add", "-A")
    assert git(tmp_path, "ls-files").split() == ["de.po"]
    [store] = tmp_path.rglob("*.sqlite")
    excludes = (tmp_path / ".git/info/exclude").read_bytes()
    location.hide_from_git(store)
    assert (tmp_path / ".git/info/exclude").read_bytes() == excludes
