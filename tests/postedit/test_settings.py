"""What `postedit.yaml` and the flags of `postedit check` change."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from corpora.checks import RULES

SOURCE = {"phone": "Call 555 for [[who]]", "size": "Up to 25 files", "pr": "Pull request"}
GERMAN = {"phone": "Ruf 777 für [[wer]]", "size": "Bis zu 52 Dateien", "pr": "Pull request"}


@pytest.fixture
def found(command, tmp_path, monkeypatch):
    """Checks a project that has German and French in `web/` and `app/`, and returns `file id rule`."""
    for folder in ("web", "app"):
        (tmp_path / folder).mkdir()
        for language, texts in (("en", SOURCE), ("de", GERMAN), ("fr", GERMAN)):
            (tmp_path / folder / f"{language}.json").write_text(json.dumps(texts))

    def run(settings, *arguments, folder="."):
        (tmp_path / "postedit.yaml").write_text(settings)
        monkeypatch.chdir(tmp_path / folder)
        run.outcome = command("check", "--model=none", f"--output={tmp_path}/out.jsonl", *arguments)
        lines = (tmp_path / "out.jsonl").read_text().splitlines() if run.outcome.status < 2 else []
        records = map(json.loads, lines)
        return {f"{Path(r['file']).resolve().relative_to(tmp_path)} {r['id']} {r['rule']}" for r in records}

    return run


def test_a_rule_is_off_for_a_key_or_a_path(found):
    ignore = "ignore:\n- {rule: number, key: ph*}\n- {rule: [number, untranslated], path: app}\n"
    assert found(ignore, "--language=de") == {"web/de.json size number", "web/de.json pr untranslated"}


def test_a_term_may_stay_in_english(found):
    assert "web/de.json pr untranslated" in found("")
    assert "web/de.json pr untranslated" not in found("keep: [Pull request]")


def test_a_pattern_of_the_users_own_holds_for_its_path(found):
    lines = found("syntax:\n  web: 'pattern:\\[\\[\\w+\\]\\]'", "--language=de")
    assert [line for line in lines if "placeholder" in line] == ["web/de.json phone placeholder"]


@pytest.mark.parametrize("folder", [".", "web", "app", ".."])
def test_the_answer_does_not_depend_on_the_working_folder(found, tmp_path, folder):
    settings = "exclude: [app/fr.json]\nskip_check: [number]"
    assert found(settings, tmp_path / "app", folder=folder) == {"app/de.json pr untranslated"}


def test_the_projects_folder_stands_for_its_paths_and_another_for_itself(found):
    settings = "paths: [web]\nskip_check: [number]\nlanguage: fr"
    assert found(settings) == found(settings, ".") == {"web/fr.json pr untranslated"}
    assert found(settings, "app") == {"app/fr.json pr untranslated"}


def test_accepting_one_language_keeps_what_was_accepted_of_another(found):
    found("", "--language=de", "--update_baseline")
    assert {line.split()[0] for line in found("")} == {"web/fr.json", "app/fr.json"}
    found("", "--language=fr", "--update_baseline")
    assert found("") == set()


def test_a_language_that_no_file_has_fails_the_gate(found):
    found("", "--language=sv")
    assert (found.outcome.status, "sv" in found.outcome.err) == (2, True)


def test_the_summary_keeps_what_is_not_translated_apart_from_what_was_checked(found, tmp_path):
    (tmp_path / "web/de.json").write_text(json.dumps({"pr": "Pull request"}))
    found("", "web/de.json")
    assert re.search(r"checked +not translated +fuzzy +findings\nde +1 +2 +0 +1\n", found.outcome.out)
    assert "Checked 1 string." in found.outcome.out


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("ignore: [{rule: numbers, key: a}]", "number"),
        ("ignore: [{rule: number}]", "a key or a path"),
        ("ignore: [number]", "a key or a path"),
        ("syntax: {web: i18nxt}", "i18next"),
        ("syntax: {web: 'pattern:('}", "syntax"),
        ("syntax: [icu]", "one for each path"),
        ("dictionaries: [lost]", "no such folder"),
        ("glossary: [a, b]", "one value"),
    ],
)
def test_a_mistake_in_the_settings_names_its_mend(found, settings, said):
    found(settings)
    assert (found.outcome.status, said in found.outcome.err) == (2, True)


@pytest.mark.parametrize(
    "glossary",
    [
        "source,translation,language\nfiles,Akten,German\n",
        "source,translation,language\nfiles,Akten,deutsch\n",
        "English;Deutsch;Note\nfiles;Akten;legal\n",
        "id,en,de\n1,files,Akten\n",
    ],
)
def test_a_glossary_names_its_language_as_people_do(found, write, glossary):
    write("terms.csv", glossary)
    assert found("glossary: terms.csv\nskip_check: [number, untranslated]", "web") == {
        "web/de.json size glossary"
    }


def test_a_glossary_with_an_unknown_language_is_refused_by_name(found, write):
    write("terms.csv", "source,translation,language\nfiles,Akten,Germen\n")
    found("glossary: terms.csv")
    assert (found.outcome.status, "line 2: 'Germen'" in found.outcome.err) == (2, True)


def test_the_manual_has_the_table_of_rules():
    page = (Path(__file__).parents[2] / "docs/check.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `(\w+)` \| (error|note|unfinished) \| ([^|]*?) \|", page)
    assert rows == [(name, rule.level.value, rule.description) for name, rule in RULES.items()]


def test_a_run_that_checks_nothing_says_so(found):
    found("exclude: [web]", "web/de.json")
    assert "Nothing was checked" in found.outcome.err


def test_a_language_that_is_unknown_is_named(found, tmp_path):
    (tmp_path / "web/de.json").rename(tmp_path / "web/jp.json")
    found("", "web")
    assert "No language is known as jp" in found.outcome.err


def test_sarif_names_a_file_from_the_top_of_its_clone(found, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    found("", "de.json", "--output=found.sarif", folder="web")
    [run] = json.loads((tmp_path / "web/found.sarif").read_text())["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert {place["artifactLocation"]["uri"] for place in places} == {"web/de.json"}


def test_a_pattern_that_starts_with_a_slash_holds_from_the_projects_top(found):
    assert {line.split("/")[0] for line in found("exclude: [/web, /de.json]")} == {"app"}
    assert "app/de.json size number" in found("exclude: [/web, /de.json]")
