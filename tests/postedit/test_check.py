import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from postedit.checking.scores import Scorer

HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n"\n'


def po(*entries):
    return HEADER + "".join(f'\nmsgid "{source}"\nmsgstr "{text}"\n' for source, text in entries)


@pytest.fixture
def check(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: command("check", "--model=none", *arguments)


def rules(outcome):
    return [line.split(": ")[1] for line in outcome.out.splitlines() if line.startswith("de.po:")]


def test_a_folder_of_every_format_gives_one_finding_a_file(check, samples, tmp_path):
    shutil.copytree(samples / "apps", tmp_path / "apps")
    (tmp_path / "apps/package.json").write_text('{"name": "app"}')
    (tmp_path / "apps/index.ts").write_text("export const a = 1;")
    outcome = check("apps")
    assert outcome.status == 1
    assert "16 findings in 16 files." in outcome.out
    assert "apps/java/messages_de.properties:3: placeholder: {0} is missing" in outcome.out


def test_the_plain_checks_never_import_tensorflow(cases):
    script = "import atexit, sys; atexit.register(lambda: print('tensorflow' in sys.modules))\n"
    script += "import postedit.__main__"
    arguments = ["check", "--model=none", cases / "checks/gate.po"]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "False")


def test_a_glossary_with_combining_accents_matches_composed_letters(check, write):
    write("de.po", po(("All devices", "Alle Geräte")))
    assert (
        check("de.po", "--glossary", write("terms.csv", "source,translation\ndevice,Gera\u0308t\n")).status
        == 0
    )


def test_unfinished_strings_are_findings_only_when_asked_for(check, write):
    write("de.po", po(("Open", "")) + '\n#, fuzzy\nmsgid "Hi %s"\nmsgstr "Hallo"\n')
    assert check("de.po").status == 0
    assert rules(check("de.po", "--fail_on=empty,fuzzy")) == ["empty", "fuzzy"]
    assert check("de.po", "--fail_on=empty", "--skip_check=empty").status == 0


def test_inconsistency_is_a_note(check, write):
    write("de.po", po(("Open the file", "Datei öffnen"), ("Close the file", "Datei öffnen")))
    outcome = check("de.po", "--notes")
    assert (outcome.status, "consistency" in outcome.out) == (0, True)
    assert check("de.po", "--fail_on=consistency").status == 1


def test_what_git_ignores_is_skipped_and_an_unreadable_file_stops_no_other(check, write, tmp_path):
    subprocess.run(["git", "init", "-q"], check=True)
    write(".gitignore", "built.po\n")
    for name in ("built.po", "de.po"):
        write(name, po(("Hi %s", "Hallo")))
    write("broken.po", 'msgid "open')
    outcome = check(".")
    assert (outcome.status, rules(outcome)) == (2, ["placeholder"])
    assert "broken.po, line 1" in outcome.err
    assert "built.po" not in outcome.out


def test_settings_stand_in_a_file_and_a_flag_takes_their_place(check, write):
    write("de.po", po(("5 mg", "50 mg"), ("Hi %s", "Hallo")))
    write("postedit.yaml", "paths: [de.po]\nskip_check: [number]\n")
    assert rules(check()) == ["placeholder"]
    assert rules(check("--skip_check=placeholder")) == ["number"]
    write("postedit.yaml", "skip_checks: [number]\n")
    assert "skip_check" in check("de.po").err


TBX = """<martif><text><body><termEntry>
<langSet xml:lang="en"><tig><term>folder</term></tig></langSet>
<langSet xml:lang="de"><tig><term>Ordner</term></tig>
<tig><term>Verzeichnis</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
</langSet></termEntry></body></text></martif>"""


@pytest.mark.parametrize(
    ("name", "glossary"),
    [
        ("terms.tbx", TBX),
        ("terms.csv", "source,translation,status\nfolder,Ordner,required\nfolder,Verzeichnis,forbidden\n"),
        ("terms.csv", "EN;DE;Forbidden\nfolder;Ordner;\nfolder;Verzeichnis;yes\n"),
    ],
)
def test_a_glossary_matches_inflected_forms(name, glossary, check, write):
    good = [("In all folders", "In allen Ordnern"), ("The folder's name", "Der Ordnername")]
    write("de.po", po(*good, ("Empty folders", "Leere Verzeichnisse"), ("New folder", "Neue Mappe")))
    check("de.po", "--glossary", write(name, glossary), "--output=found.jsonl")
    found = pd.read_json("found.jsonl", lines=True)
    assert set(found.rule) == {"glossary"}
    assert set(found.source) == {"Empty folders", "New folder"}


@pytest.mark.parametrize(
    ("source", "translation", "rule"),
    [
        (
            "The file could not be saved because the disk is full.",
            "Het bestand kon niet worden opgeslagen omdat de schijf vol is.",
            "language",
        ),
        ("See https://example.org/a", "Siehe https://example.org/b", "address"),
        ("Write to a@example.org", "Schreiben Sie an b@example.org", "address"),
        ("Name: ", "Name des Kontos:", "whitespace"),
        ("Take 5 mg", "Nehmen Sie 0,5 mg", "number"),
    ],
)
def test_each_rule_finds_its_fault(source, translation, rule, check, write):
    write("de.po", po((source, translation)))
    assert set(rules(check("de.po"))) == {rule}


def test_sarif_places_each_finding(check, write, tmp_path):
    write("de.po", po(("Hi %s", "Hallo")))
    check("de.po", "--output=found.sarif")
    (run,) = json.loads((tmp_path / "found.sarif").read_text())["runs"]
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (result["ruleId"], place["artifactLocation"]["uri"]) == ("placeholder", "de.po")
    assert place["region"]["startLine"] in (4, 5)
    assert "placeholder" in [rule["id"] for rule in run["tool"]["driver"]["rules"]]


def test_users_text_stays_text_in_a_page(check, write, tmp_path):
    write("de.po", po(("Hi %s", "</script><script>alert(1)</script>")))
    check("de.po", "--output=found.html")
    assert "<script>alert" not in (tmp_path / "found.html").read_text()


def test_a_second_run_judges_only_what_changed(runs, tmp_path):
    pairs = [("Open the door", "Tür öffnen"), ("Close it", "Schließen")]
    first = Scorer(str(runs("encoder")), tmp_path).verdicts(pairs)
    again = Scorer(str(runs("encoder")), tmp_path)
    assert again.verdicts(pairs) == first
    again.verdicts([*pairs, ("Close it", "Zu")])
    assert again.judged == 1
    assert not any(b"door" in file.read_bytes() for file in tmp_path.iterdir())


def test_a_likely_error_of_meaning_is_a_finding(command, runs, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("de.po", po(("Open the door", "Fenster schließen")))
    arguments = ["de.po", "--model", runs("encoder"), "--cache_dir=none"]
    assert rules(command("check", *arguments, "--error_threshold=0")) == ["meaning"]
    assert command("check", *arguments, "--error_threshold=1").status == 0


def test_many_files_are_shared_out_and_give_the_findings_of_one_process(write, tmp_path, monkeypatch):
    for number in range(45):
        write(
            f"{number}.po",
            po((f"Folder {number}", "Ordner 7"), ("New folder", f"Mappe {'x' * (number % 2)}")),
        )
    write("terms.csv", "source,translation\nfolder,Ordner\n")
    command = [
        sys.executable,
        "-m",
        "postedit",
        "check",
        ".",
        "--model=none",
        "--notes",
        "--glossary=terms.csv",
    ]
    shared_out = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    alone = "import os; os.cpu_count = lambda: 1; import postedit.__main__"
    command[1:3] = ["-c", alone]
    assert shared_out.stdout == subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "89 findings in 45 files" in shared_out.stdout


def test_a_sheet_has_a_row_for_each_plural_form_that_is_missing(check, write):
    write("en.yml", "en:\n  a: {one: '%{count} cat', other: '%{count} cats'}\n  b: Dog\n")
    write("ru.yml", "ru:\n  a: {one: '%{count} кот', other: '%{count} кота'}\n")
    check(".", "--output=found.csv")
    assert list(pd.read_csv("found.csv").id) == ["a.one", "a.few", "a.many"]


def test_a_broken_source_is_reported_once(check, write):
    for name, content in {"en": '{"a": "Open', "de": '{"a": "Öffnen"}', "fr": '{"a": "Ouvrir"}'}.items():
        write(f"{name}.json", content)
    outcome = check(".")
    assert (outcome.status, outcome.err.count("a quotation mark is not closed")) == (2, 1)


def test_a_plural_form_is_shown_with_its_numbers(check, write):
    write("en.yml", "en:\n  a:\n    one: a day\n    other: '%{count} days'\n")
    write("ru.yml", "ru:\n  a:\n    one: день\n")
    assert "shown for    1, 21, 31, 41" in check(".").out


def test_a_file_with_no_string_to_check_is_counted_under_its_language(check, write):
    write("en.json", '{"a": "Open"}')
    write("tr.json", "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> other\n")
    assert ["tr", "0", "0", "0", "1"] in [line.split() for line in check(".").out.splitlines()]


def test_the_help_says_once_that_a_flag_can_be_repeated(check):
    outcome = check("--help")
    assert "Repeatable." in outcome.out
    assert "repeat this option" not in " ".join(outcome.out.split())
