"""Each rule on model-written strings: what is an error, what is a note, and what passes."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.checks.terms import Terms
from corpora.segments import Catalogue, Details, Plural, Segment
from postedit.checking.rules import Rules


def found(source, translation, language="de", formats=(), terms=(), name="a", plural=None):
    details = Details(1, "en", language, formats=frozenset(formats), plural=plural)
    catalogue = Catalogue(Path("file"), [Segment(name, source, translation, details=details)])
    findings = Rules(skipped=["spelling"], terms=Terms(kept=terms)).findings([catalogue])
    return [f"{finding.rule}?" if finding.is_note else finding.rule for finding in findings]


@pytest.mark.parametrize(
    ("source", "translation", "language", "rules"),
    [
        ("Warning: 8 files are open", "Achtung: Dateien sind offen", "de", ["number"]),
        ("Warning: 8 files are open", "Achtung: acht Dateien sind offen", "de", []),
        ("Enter the 8-digit code", "Geben Sie den achtstelligen Code ein", "de", []),
        ("Take 2 tablets every 8 hours", "Nehmen Sie 8 Tabletten alle 2 Stunden", "de", ["number"]),
        ("Take 2 tablets every 8 hours", "Nehmen Sie alle 8 Stunden 2 Tabletten", "de", []),
        ("Mix 5 mg with 10 ml", "Mischen Sie 10 mg mit 5 ml", "de", ["number"]),
        ("Take the tablets", "Nehmen Sie 4 Tabletten", "de", ["number"]),
        ("Take 1 mg", "Nehmen Sie mg", "de", ["number"]),
        ("Hex code", "16進コード", "ja", []),
        ("2 days", "יומיים", "he", ["number?"]),
        ("2 weeks", "兩週", "zh-TW", []),
        ("30 minutes", "eine halbe Stunde", "de", ["number?"]),
        ("30 minutes", "10 Minuten", "de", ["number"]),
        ("Retrying every 1m", "Neuer Versuch jede Minute", "de", ["number?"]),
        ("0 cats", "keine Katzen", "de", ["number?"]),
        ("Volume - 1%", "Lautstärke -1%", "de", []),
        ("ChaCha20 256-bit", "256 bites ChaCha20", "hu", []),
        ("Phone, e.g. +33612345678", "Telefon, z. B. +49612345678", "de", ["number?"]),
        ("Write to you@example.org", "Schreiben Sie an du@beispiel.de", "de", ["address?"]),
        ("Write to help@example.org", "Schreiben Sie an hilfe@example.org", "de", ["address"]),
        ("https://example.org/wiki/Help", "https://example.org/wiki/DE:Hilfe", "de", []),
        ("https://example.org/wiki/Help", "https://example.org/wiki/Hilfe", "de", ["address?"]),
        ("Open https://myserver.com now", "Öffne jetzt https://meinserver.de", "de", ["address?"]),
        ("Since 21 July 2025", "Seit dem 21.07.25", "de", []),
        ("Boundary (level 9)", "Stadtteilgrenze", "de", ["number?"]),
        ('See the <a href="%s">help</a>', "Siehe die Hilfe", "de", ["placeholder"]),
        ("Delete {n, plural, one {# item} other {# items}}",) * 2 + ("ru", ["untranslated"]),
        (
            "Choose a folder for the video files",
            "ویڈیو فائلاں لئی ڈاؤن لوڈ فولڈر چݨو تے فیر اگے ودھو",
            "pa-PK",
            [],
        ),
        ("See https://example.org/wiki/A", "См. https://example.org/wiki/RU:%D0%9E_%D0%BF", "ru", []),
        ("Open 24/7", "Rund um die Uhr geöffnet", "de", ["number?"]),
        ("Run `npm install` now", "Jetzt `npm installieren` ausführen", "de", ["code?"]),
        ("It is **very** old", "Es ist **sehr alt", "de", ["link"]),
        ("Open", "Öff\0nen", "de", ["encoding"]),
        ("Open", "#-#-#-#-# a #-#-#-#-#\nÖffnen", "de", ["encoding"]),
        ("via <%= provider %>", "via <%= provider %>", "de", []),
        ("Status code", "Status Code", "de", ["untranslated?"]),
        ("365 days", "Ein Jahr", "de", ["number?"]),
        ("Needs v4.3.0 or later", "Braucht mindestens Version 4.3", "de", []),
        ("Needs v4.3.0 or later", "Braucht mindestens Version 4.2", "de", ["number"]),
        ("See https://example.org/a.en.html", "Siehe https://example.org/a.fr.html", "de", []),
        ("Bitrate: {rate} kbps", "Bitrate: {rate} kbps", "de", []),
        ("First two thirds", "처음 2/3", "ko", []),
        ("First two thirds", "처음 3/4", "ko", ["number"]),
        ("Reset the usage count", "Den Zähler auf 0 setzen", "de", ["number?"]),
        ("Groups of 2", "Rühmita kahekaupa", "et", ["number?"]),
        ("See https://en.example.org/Help", "Siehe https://de.example.org/Hilfe", "de", []),
        ("<html><head/><body><p>Go to the top</p></body></html>", "Nach oben", "de", []),
        ("<html><body><p>Go <b>up</b></p></body></html>", "Nach oben", "de", ["placeholder"]),
        ("<big>Welcome</big>", "<b><big>Willkommen</big></b>", "de", ["placeholder?"]),
        ("git stash apply [--index] <stash>", "git stash apply [--index] <stash>", "de", []),
        ("Read the [guide](/help) now", "Lies die [Hilfe] (/help) jetzt", "de", ["link"]),
        ("Read the [guide](/help) now", "请阅读【指南】（/help）", "zh", ["link"]),
        ("Read the [guide](/help) now", "Lies die Hilfe jetzt", "de", ["link"]),
        ("Read the [guide](/help) now", "Lies die [Hilfe](/de/help) jetzt", "de", []),
        ("Read the [guide](https://example.org/a) now", "Lies die Hilfe jetzt", "de", ["address"]),
        ("Set `launch_mode` first", "Setze zuerst `start_modus`", "de", ["code"]),
        ("Set `launch_mode` first", "Setze zuerst „launch_mode“", "de", []),
        ("Press `Save` first", "Drücke zuerst `Speichern`", "de", ["code?"]),
        ("Run `tool --all <file>` now", "Starte `tool --all <Datei>` jetzt", "de", []),
        ("Images (*.png);;All (*)", "Bilder (*.png);Alle (*)", "de", ["code"]),
        ("Images (*.png)", "Bilder (*.pgn)", "de", ["code"]),
        ("MMMM yyyy", "MMMM aaaa", "es", ["date"]),
        ("MMMM d, yyyy", "d 'de' MMMM 'de' y", "es", []),
        ("MMM d, yyyy", "yyyy年M月d日", "ja", []),
        ("YYYY-MM-DD", "JJJJ-MM-TT", "de", []),
        ("Entries", "EintrÃ¤ge", "de", ["encoding"]),
        ("Delete", "Ð£Ð´Ð°Ð»Ð¸Ñ‚ÑŒ", "ru", ["encoding"]),
        ("Entries", "Eintr\ufffdge", "de", ["encoding"]),
        ("THE SITUATION", "A SITUAÇÃO «É»", "pt", []),
        ("Save & close", "Sichern &amp; schließen", "de", ["encoding"]),
        ("<b>Save</b> and close", "<b>Sichern</b> &amp; schließen", "de", []),
        ("The tool", "L\\'outil", "fr", ["encoding"]),
        ("Thanks for it", "Merci pour pour cela", "fr", ["doubled?"]),
        ("We wash", "Nous nous lavons", "fr", []),
        ("Slowly", "yavaş yavaş", "tr", []),
        ("Delete this file?", "Diese Datei löschen.", "de", ["punctuation?"]),
        ("Delete this file?", "Διαγραφή του αρχείου;", "el", []),
        ("Delete this file?", "ファイルを削除しますか。", "ja", []),
        ("Delete this file?", "حذف هذا الملف؟", "ar", []),
        ("The file was saved.", "บันทึกไฟล์แล้ว", "th", []),
        ("The file was saved!", "Die Datei wurde gespeichert.", "de", []),
        ("Export...", "Exportieren …", "de", []),
        ("Name:", "Nom", "fr", ["punctuation?"]),
        ("Export as SVG", "Als PNG exportieren", "de", ["name?"]),
        ("Export as SVG", "SVG-Export", "de", []),
        ("Open GitHub", "GitHup öffnen", "de", ["name?"]),
    ],
)
def test_a_string_fails_its_rule_or_none(source, translation, language, rules):
    assert found(source, translation, language) == rules


@pytest.mark.parametrize(
    ("source", "translation", "rules"),
    [
        ("&Open file", "Datei öffnen", ["mnemonic"]),
        ("E&xit", "&Be&enden", ["mnemonic"]),
        ("&Open file", "Datei ö&ffnen", []),
        ("&Open", "開く(&O)", []),
        ("&Save && close", "&Sichern und schließen", []),
        ("R&D budget", "Budget für Forschung", []),
        ("Drag & drop", "Ziehen und ablegen", []),
        ("Copy %1 to %2", "% 1 nach % 2 kopieren", ["placeholder"]),
    ],
)
def test_a_label_of_qt(source, translation, rules):
    assert sorted(set(found(source, translation, formats=["qt"]))) == rules


def test_the_line_break_that_ends_a_block_of_yaml_is_only_a_note():
    assert found("Welcome\n", "Willkommen", formats=["rails"]) == ["whitespace?"]
    assert found("Welcome\n", "Willkommen", formats=["gettext"]) == ["whitespace"]


def test_a_short_copy_is_a_note_if_real_translations_keep_its_words():
    pairs = [
        ("Mail server", "Mail server"),
        ("Mail folder", "Mail folder"),
        ("Ask the mail server", "Pitaj mail server"),
    ]
    segments = [Segment(str(n), *pair, details=Details(language="hr")) for n, pair in enumerate(pairs)]
    findings = Rules(skipped=["spelling"]).findings([Catalogue(Path("hr.po"), segments)])
    assert [(one.segment.id, one.is_note) for one in findings] == [("0", True), ("1", False)]


def test_a_link_to_another_message_may_take_the_place_of_a_text():
    assert found("Confirm", "@:general.confirm", formats=["vue"]) == ["placeholder?"]


@pytest.mark.parametrize(("general", "rule"), [("%d links", "plural"), ("These links", "plural?")])
def test_a_missing_form_is_only_a_note_where_no_number_is_shown(general, rule):
    plural = Plural("other", False, general, general, missing=("few",))
    assert found(general, general.replace("links", "odkazů"), "cs", plural=plural) == [rule]


def test_a_date_for_people_to_read_is_only_a_note():
    assert found("dd/MM/yyyy", "TT.MM.JJJJ", name="birthday_hint") == ["date?"]


def test_java_takes_no_bare_words_in_a_date():
    assert found("MMMM d", "d 'del' MMMM", "es", ["android"]) == []
    assert found("MMMM d", "d del MMMM", "es", ["android"]) == ["date"]


def test_a_term_that_stays_in_english_is_no_copy_and_is_missed_when_it_goes():
    assert found("Pull request", "Pull request") == ["untranslated"]
    assert found("Pull request", "Pull request", terms=["pull request"]) == []
    assert found("Pull request", "Zuganfrage", terms=["pull request"]) == ["name?"]
    assert found("Open a pull request", "Open a pull request", terms=["pull request"]) == ["untranslated"]


PARTS = re.split("~", r"&~`~](~[~)~*.png~(~MMM~yy~ ~8~%1~Ã¤~&amp;~\n~?~.~ab")
texts = st.lists(st.sampled_from(PARTS), min_size=1, max_size=12).map("".join)


@given(texts, texts)
def test_the_rules_take_any_text_and_only_untranslated_minds_a_copy(source, translation):
    found(source, translation)
    assert set(found(source, source)) <= {"untranslated", "empty?"}
