"""Each folder of cases/writing has a review table. What `apply` makes of it must work on its platform."""

import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

ANDROID = "res/values-de/strings.xml"


@pytest.fixture
def applied(cases, command):
    """Returns the outcome of a case, and the content of its file."""

    def run(case, name):
        shutil.copytree(cases / "writing" / case, ".", dirs_exist_ok=True)
        outcome = command("apply", next(Path().glob("review.*")), name)
        return outcome, Path(name).read_text(encoding="utf-8")

    return run


def run(*words):
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is not installed")
    return subprocess.run(words, check=True, capture_output=True, encoding="utf-8").stdout


def test_an_android_reference_is_replaced_and_not_doubled(applied):
    outcome, content = applied("android-reference", ANDROID)
    assert outcome.status == 0
    assert [one.text for one in ElementTree.fromstring(content)] == ["Annehmen", "Ja"]
    run("aapt2", "compile", "-o", ".", ANDROID)


def test_two_android_arguments_need_their_numbers_whatever_the_verdict(applied, command, put):
    outcome, content = applied("android-nonpositional", ANDROID)
    assert (outcome.status, "%1$s sei %2$s" in content) == (1, True)
    put("review.jsonl", json.loads(Path("review.jsonl").read_bytes()) | {"verdict": "right"})
    assert command("apply", "review.jsonl", ANDROID).status == 1
    run("aapt2", "compile", "-o", ".", ANDROID)


def test_an_added_line_break_is_dropped(applied):
    outcome, content = applied("po-newline", "de.po")
    assert (outcome.status, content.endswith('msgstr "Öffnen"\n')) == (0, True)
    run("msgfmt", "-o", "de.mo", "de.po")


def test_a_key_that_a_rails_alias_gave_is_overridden(applied):
    outcome, content = applied("rails-alias", "config/locales/de.yml")
    assert outcome.status == 0
    expected = {"base": {"save": "Speichern"}, "form": {"save": "Entwurf speichern"}}
    expected |= {"a": "Schließen", "b": "Alle schließen"}
    assert yaml.safe_load(content)["de"] == expected
    # Ruby lets a merge override the keys that stand before it.
    script = "puts JSON.dump(YAML.unsafe_load_file('config/locales/de.yml')['de'])"
    assert json.loads(run("ruby", "-ryaml", "-rjson", "-e", script)) == expected


def test_an_added_substitution_names_its_argument(applied):
    outcome, content = applied("xcstrings-add-substitution", "Localizable.xcstrings")
    own = json.loads(content)["strings"]["k"]["localizations"]["de"]["substitutions"]["n"]
    assert (outcome.status, own["argNum"], own["formatSpecifier"]) == (0, 1, "lld")
    assert own["variations"]["plural"]["other"]["stringUnit"]["value"] == "%arg Dateien"


@pytest.mark.parametrize(
    ("case", "name", "kept"),
    [
        ("icu-apply", "locales/fr.json", "Image de {name}"),
        ("java-apostrophe", "messages_fr.properties", "{0} est invalide"),
    ],
)
def test_an_apostrophe_that_would_not_show_is_refused(case, name, kept, applied):
    outcome, content = applied(case, name)
    assert (outcome.status, kept in content) == (1, True)
    assert "’" in outcome.err, "the message offers the mend"


def test_a_table_with_decomposed_accents_is_applied(applied):
    outcome, content = applied("review-nfd", "locales/de.json")
    assert (outcome.status, json.loads(content)) == (0, {"a": "Papierkorb leeren"})


def test_a_row_marked_right_lets_the_check_pass(applied, check):
    assert applied("verdict", "cs.json")[0].status == 0
    assert check(".").status == 0
    Path("postedit-baseline.jsonl").unlink()
    assert check(".").status == 1
