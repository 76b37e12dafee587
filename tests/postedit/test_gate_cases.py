"""Small projects on which a platform's own tool, or its documentation, says what the gate must find."""

import json
import shutil
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "cases/gate"
# Each folder's findings, as `language id rule`. A question mark makes it a note.
EXPECTED = {
    "android-apostrophe": ["fr a file"],
    "android-array": ["pt size[2] empty?", "pt size[0] file"],
    "android-html-escaped": ["de a file"],
    "android-lone-percent": ["zh-CN a placeholder"],
    "android-one-form": [],
    "android-printf": ["de a placeholder", "de b placeholder", "de c placeholder", "de g placeholder"],
    "android-slips": [
        "fr apos file",
        "fr twice doubled?",
        "fr brand name?",
        "fr fixed obsolete?",
        "fr gone obsolete?",
        "fr pct placeholder",
        "fr q punctuation?",
    ],
    "android-space": ["ro a placeholder"],
    "android-split-files": ["de b placeholder"],
    "apple-printf": ["de a placeholder", "de b placeholder", "de c placeholder", "de c placeholder"],
    "apple-storyboard": [],
    "arb": ["de a placeholder", "de b empty?", "ru a placeholder"],
    "arb-apostrophe": [],
    "backtick": ["pt The `launch_mode` key is missing. code"],
    "date-pattern": ["es month_pattern date"],
    "double-escape": ["sk a encoding"],
    "duplicate-key": ["fr to file"],
    "fluent-ordinal": [],
    "glossary-language": ["de a glossary"],
    "i18next-context": ["ru f_female placeholder", "ru f_female consistency?"],
    "i18next-ja": [],
    "i18next-many": ["fr f_one plural?", "ru f_one plural?"],
    "i18next-v3": ["ru day_2 placeholder"],
    "i18next-v3-right": [],
    "icu-apostrophe": ["fr a placeholder"],
    "icu-apostrophe-in-plural": ["fr n placeholder"],
    "java-broken": ["de b placeholder", "de c placeholder"],
    "java-latin1": [],
    "json-key-suffix": [],
    "laravel-colon": ["nl Send to :name placeholder"],
    "lingui-id": ["de cart.total placeholder"],
    "markdown-link": ["fr a link"],
    "mojibake": ["de a encoding"],
    "naming": [
        "ca-valencia a placeholder",
        "kmr a placeholder",
        "sco a placeholder",
        "sr-Latn a placeholder",
        "sr-Latn a placeholder",
        "zh-Hans a placeholder",
        "zh-Hant a placeholder",
    ],
    "ordinal-fr": [],
    "ordinal-sv": ["sv p_ordinal_one placeholder"],
    "pre-commit-paths": [],
    "qt-latvian": [],
    "qt-mnemonic": [
        "de Main|&Open file mnemonic",
        "de Main|Images (*.png);;All files (*) code",
        "de Main|Images (*.png);;All files (*) code",
        "de Main|Copy %1 to %2 placeholder",
        "de Main|Copy %1 to %2 placeholder",
    ],
    "qt-one-form": [],
    "qt-short": ["ru C|%n file(s)[0] plural"],
    "rails-percent": ["es a placeholder", "es b placeholder", "es c file"],
    "rails-root": ["no  file"],
    "resx-laravel": [
        "de Hi placeholder",
        "de welcome placeholder",
        "de slang placeholder",
        "de link placeholder",
    ],
    "stray-json": [],
    "stringsdict": ["ru songs|n|plural.one plural", "ru songs|n|plural.one plural"],
    "target-language": [],
    "vue-linked": ["de a placeholder"],
    "vue-literal": ["de a placeholder"],
    "vue-pipe": ["ja a placeholder"],
    "webext-undefined": ["de by file"],
    "xcstrings-arg-lost": ["de de/k|n|plural.other placeholder"],
    "xcstrings-own-substitution": [],
    "xcstrings-substitutions": [],
}
FLAGS = {"glossary-language": ["--glossary=terms.csv"], "target-language": ["--target_language=de"]}


@pytest.fixture
def check(command, tmp_path, monkeypatch):
    def run(name):
        monkeypatch.chdir(shutil.copytree(CASES / name, tmp_path / name))
        flags = ["--model=none", "--notes", "--skip_check=spelling", "--output=../found.jsonl"]
        outcome = command("check", ".", *flags, *FLAGS.get(name, []))
        return outcome, list(map(json.loads, (tmp_path / "found.jsonl").read_bytes().splitlines()))

    return run


def described(record):
    return f"{record['language']} {record['id']} {record['rule']}{'?' if record['level'] == 'note' else ''}"


def test_every_folder_has_its_expectation():
    assert sorted(EXPECTED) == sorted(folder.name for folder in CASES.iterdir())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_project_gives_its_findings_and_no_others(check, name):
    outcome, records = check(name)
    assert sorted(map(described, records)) == sorted(EXPECTED[name])
    has_findings = any(not one.endswith("?") for one in EXPECTED[name])
    assert outcome.status == (2 if name == "stray-json" else int(has_findings))


def test_a_file_that_is_no_catalogue_is_named_with_its_mend(check):
    outcome, _ = check("stray-json")
    [line] = [line for line in outcome.err.splitlines() if "_missing_translations_de.json" in line]
    assert "skipped" in line
    assert "--exclude" in line


def test_a_form_may_follow_its_source_in_having_no_count(command, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(CASES / "android-one-form", tmp_path / "project"))
    outcome = command("apply", "review.csv", "res/values-fr/strings.xml")
    assert (outcome.status, "applied 1" in outcome.out) == (0, True)
