"""A baseline and findings sheets that release 0.3 wrote keep their meaning."""

import json
import shutil
from pathlib import Path

import pytest

from corpora import tables

BASELINE = Path("postedit-baseline.jsonl")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("sheets-0.3"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def replace(name, old, new):
    Path(name).write_text(Path(name).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_the_baseline_passes_the_gate_unchanged_until_a_text_changes(command):
    stored = BASELINE.read_bytes()
    outcome = command("check")
    assert (outcome.status, BASELINE.read_bytes()) == (0, stored), outcome.out
    replace("po/de.po", "4 Tage", "5 Tage")
    assert command("check").status == 1


def test_an_update_narrows_each_entry_to_its_faults(command):
    assert command("check", "--update_baseline").status == 0
    entries = list(map(json.loads, BASELINE.read_bytes().splitlines()))
    # No model ran, so the string that was marked correct stays so for its meaning.
    assert [(one["id"], one["rule"]) for one in entries if "message" not in one] == [
        ("Wait 3 days", "meaning")
    ]
    replace("terms.csv", "folder,", "empty,räumen,de\nfolder,")
    assert "räumen" in command("check").out


@pytest.mark.parametrize("name", ["findings.csv", "findings.xlsx"])
def test_a_filled_sheet_settles_every_finding(name, command):
    BASELINE.unlink()
    outcome = command("apply", name)
    assert outcome.status == 0, outcome.err
    assert 'msgstr "Beenden"' in Path("po/de.po").read_text(encoding="utf-8")
    assert json.loads(Path("locales/ru.json").read_bytes())["hi"] == "Привет, {{name}}"
    outcome = command("check")
    assert outcome.status == 0, outcome.out


@pytest.mark.parametrize("name", ["findings.csv", "findings.xlsx"])
def test_a_filled_sheet_keeps_its_cells_when_it_is_written_again(name, command):
    def typed():
        table = tables.read_table(Path(name), ["source"])
        rows = zip(*map(table.column, ("file", "id", "translation", "post_edit", "verdict")), strict=True)
        return sorted(row for row in rows if any(row[3:]))

    BASELINE.unlink()
    before = typed()
    command("check", "--output", name)
    assert typed() == before
    assert len(before) == 13
