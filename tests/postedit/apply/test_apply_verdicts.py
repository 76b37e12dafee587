"""Rows that are marked right, and the baseline that they go into."""

import concurrent.futures
import json
from pathlib import Path

import pytest

from corpora.segments import Segment
from postedit.checking.baseline import DEFAULT_NAME, Baseline
from postedit.checking.findings import Finding

BASELINE = Path(DEFAULT_NAME)
WITH_VERDICT = "id,source,translation,post_edit,verdict"
FUZZY_PLURAL = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\nPlural-Forms: nplurals=2; plural=n != 1;\\n"

#, fuzzy
msgid "a file"
msgid_plural "files"
msgstr[0] "eine Datei"
msgstr[1] "Akten"
"""


def entries():
    return list(map(json.loads, BASELINE.read_bytes().splitlines()))


def finding(message="%s is missing", rule="placeholder", id="a"):
    return Finding(Path("de.po"), Segment(id, "Hi %s %d", "Hallo"), rule, message)


@pytest.fixture
def russian(put):
    def with_forms(*forms):
        put("en.json", {f"n_{form}": "{{count}} files" for form in ("one", "other")})
        put("ru.json", {f"n_{form}": "{{count}} файла" for form in forms})

    return with_forms


def test_an_accepted_finding_comes_back_when_its_text_changes(check, po):
    po(("5 mg", "50 mg"), ("Hi %s", "Hallo"))
    assert check("de.po", "--update_baseline").status == 0
    accepted = BASELINE.read_bytes()
    po(("New", "Neu"), ("5 mg", "50 mg"), ("Hi %s", "Hallo"))
    assert check("de.po", "--update_baseline").status == 0
    assert BASELINE.read_bytes() == accepted
    po(("5 mg", "500 mg"), ("Hi %s", "Hallo"))
    assert check("de.po").status == 1
    check("de.po", "--update_baseline")
    assert len(entries()) == len(accepted.splitlines())


def test_an_accepted_missing_form_hides_no_other(check, russian):
    russian("one", "few", "other")
    check("ru.json", "--update_baseline")
    assert [(entry["rule"], "many" in entry["message"]) for entry in entries()] == [("plural", True)]
    russian("one", "other")
    outcome = check("ru.json")
    assert (outcome.status, "few" in outcome.out, "many" in outcome.out) == (1, True, False)


def test_an_accepted_term_hides_no_other(check, po, put):
    po(("Open the folder", "Mappe aufmachen"))
    arguments = ["de.po", "--glossary", put("terms.csv", "source,translation\nfolder,Ordner\n")]
    check(*arguments, "--update_baseline")
    put("terms.csv", "source,translation\nfolder,Ordner\nopen,öffnen\n")
    outcome = check(*arguments)
    assert (outcome.status, "öffnen" in outcome.out, "Ordner" in outcome.out) == (1, True, False)


@pytest.mark.parametrize("narrower", [[], ["--skip_check=empty,consistency"]])
def test_a_narrower_update_erases_nothing(narrower, check, po, put):
    po(("Quit", ""), ("Open the folder", "Mappe öffnen"), ("Close the folder", "Mappe öffnen"))
    terms = put("terms.csv", "source,translation\nfolder,Ordner\n")
    wide = ["de.po", "--fail_on=empty,consistency", "--glossary", terms]
    check(*wide, "--update_baseline")
    assert {entry["rule"] for entry in entries()} == {"empty", "consistency", "glossary"}
    accepted = BASELINE.read_bytes()
    check("de.po", "--update_baseline", *narrower)
    assert BASELINE.read_bytes() == accepted
    po(
        ("New", "Neu"),
        ("Quit", ""),
        ("Open the folder", "Mappe öffnen"),
        ("Close the folder", "Mappe öffnen"),
    )
    assert check(*wide).status == 0


def test_another_probability_is_the_same_fault_and_a_run_below_the_threshold_keeps_it():
    baseline, first = Baseline(BASELINE), finding("likely wrong (0.91)", "meaning")
    baseline.accept([first])
    baseline.renew([], {first.path: [first.segment]})
    assert baseline.accepts(finding("likely wrong (0.62)", "meaning"))
    baseline.renew([], {first.path: []})
    assert entries() == []


def test_a_reason_outlasts_updates():
    baseline = Baseline(BASELINE)
    baseline.accept([finding()], "The name is in the title")
    both = [finding(), finding("%d is missing")]
    baseline.renew(both, {both[0].path: [both[0].segment]})
    assert [(entry["message"], entry.get("reason")) for entry in entries()] == [
        ("%d is missing", None),
        ("%s is missing", "The name is in the title"),
    ]


def test_a_baseline_that_stays_open_follows_its_file():
    baseline = Baseline(BASELINE)
    Baseline(BASELINE).accept([finding(), finding("%d is missing")])
    assert baseline.accepts(finding())
    Baseline(BASELINE).withdraw([finding()])
    assert (baseline.accepts(finding()), baseline.accepts(finding("%d is missing"))) == (False, True)
    BASELINE.unlink()
    assert not baseline.accepts(finding("%d is missing"))


def accept_some(writer):
    baseline = Baseline(BASELINE)
    for number in range(10):
        baseline.accept([finding(id=f"{writer}.{number}")])


@pytest.mark.parametrize(
    "pool", [concurrent.futures.ThreadPoolExecutor, concurrent.futures.ProcessPoolExecutor]
)
def test_writers_at_once_lose_no_entry_and_leave_no_other_file(pool):
    with pool(4) as writers:
        list(writers.map(accept_some, range(4)))
    assert (len(entries()), list(Path().iterdir())) == (40, [BASELINE])


@pytest.mark.parametrize("line", ["<<<<<<< HEAD", "[]", '{"file": "a", "id": 1, "rule": "b", "hash": "c"}'])
def test_a_broken_line_is_named_and_the_baseline_is_left_alone(line, check, po, put):
    po(("5 mg", "50 mg"))
    put(BASELINE, f"\n{line}\n")
    outcome = check("de.po", "--update_baseline")
    assert (outcome.status, BASELINE.read_text()) == (2, f"\n{line}\n")
    assert "line 2: is no entry" in outcome.err


def test_a_row_marked_right_accepts_what_it_showed_and_no_more(check, command, russian, fill):
    russian("one", "few", "other")
    check("ru.json", "--output=found.csv")
    fill("found.csv", "n_one", verdict="Right", reason="Never more than four")
    russian("one", "other")
    check("ru.json", "--output=found.csv")
    assert [row["verdict"] for row in fill("found.csv") if row["id"] == "n_one"] == ["", "Right"]
    assert f"{DEFAULT_NAME}: accepted 1." in command("apply", "found.csv").out
    assert [entry["reason"] for entry in entries()] == ["Never more than four"]
    outcome = check("ru.json")
    assert (outcome.status, "few" in outcome.out, "many" in outcome.out) == (1, True, False)


def test_a_missing_form_is_typed_in_the_sheet_and_added(check, command, russian, fill):
    russian("one", "few", "other")
    check("ru.json", "--output=found.csv")
    fill("found.csv", "n_many", post_edit="{{count}} файлов")
    assert command("apply", "found.csv").status == 0
    assert json.loads(Path("ru.json").read_bytes())["n_many"] == "{{count}} файлов"
    assert check("ru.json").status == 0


def test_a_verdict_on_an_earlier_text_and_one_that_is_no_verdict_accept_nothing(command, po, sheet):
    po(("5 mg", "500 mg"), ("6 mg", "60 mg"), ("7 mg", "70 mg"))
    verdicts = {5: "right", 6: "rigth", 7: "wrong"}
    rows = [[f"{n} mg", f"{n} mg", f"{n}0 mg", "", verdict] for n, verdict in verdicts.items()]
    outcome = command("apply", sheet(*rows, columns=WITH_VERDICT), "de.po")
    assert (outcome.out, BASELINE.exists()) == ("de.po: applied 0, refused 2.\n", False)


def test_a_finding_of_the_model_is_accepted_without_the_model(command, po, sheet, put):
    po(("Log out", "Anmelden"))
    put("postedit.yaml", "baseline: accepted.jsonl\n")
    row = ["Log out", "Log out", "Anmelden", "", "right", "meaning: likely wrong (0.91)"]
    assert command("apply", sheet(row, columns=f"{WITH_VERDICT},findings"), "de.po").status == 0
    again = Finding(Path("de.po"), Segment(*row[:3]), "meaning", "likely wrong (0.88)")
    assert Baseline(Path("accepted.jsonl")).accepts(again)


def test_a_row_marked_right_overrules_the_rule_that_refuses_its_correction(check, command, put, sheet):
    put("en.json", {"a": "Hi {name}, you have 5 messages"})
    path = put("de.json", {"a": "alt"})
    row = ["a", "Hi {name}, you have 5 messages", "alt", "Sie haben 6 Nachrichten"]
    assert "mark the row right" in command("apply", sheet(row), path).err
    outcome = command("apply", sheet([*row, "right"], columns=WITH_VERDICT), path)
    assert (outcome.status, json.loads(path.read_bytes())) == (0, {"a": row[3]})
    assert "overrules: placeholder {name}" in outcome.err
    found = check(path).out
    assert (": placeholder:" in found, ": number:" in found) == (False, True)


@pytest.mark.parametrize("text", ["{n, plural, one {# Datei} other {# Dateien}", "Glocke\x07 {n}"])
def test_no_verdict_gets_a_text_written_that_would_not_load(text, command, put, sheet):
    source = "{n, plural, one {# file} other {# files}}"
    put("en.json", {"a": source})
    path = put("de.json", {"a": "alt"})
    assert (
        command("apply", sheet(["a", source, "alt", text, "right"], columns=WITH_VERDICT), path).status == 1
    )
    assert (json.loads(path.read_bytes()), BASELINE.exists()) == ({"a": "alt"}, False)


def test_a_fuzzy_plural_is_confirmed_once_each_form_is_corrected_or_right(check, command, put, fill):
    path = put("de.po", FUZZY_PLURAL)
    check(path, "--notes", "--output=found.csv")
    fill("found.csv", "a file[0]", verdict="right")
    outcome = command("apply", "found.csv")
    assert (outcome.status, path.read_text()) == (1, FUZZY_PLURAL)
    fill("found.csv", "a file[1]", post_edit="Dateien")
    assert command("apply", "found.csv").status == 0
    assert path.read_text() == FUZZY_PLURAL.replace("#, fuzzy\n", "").replace("Akten", "Dateien")
