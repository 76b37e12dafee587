"""Each sample holds the same three strings: a good one, one that lost its placeholder, and one not done."""

import difflib
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from configs.errors import UserError
from configs.reading import PLAIN, Reading
from corpora import checks, localisation
from corpora.corrections.records import Correction
from corpora.corrections.writing import plan

APPS = Path(__file__).parents[2] / "samples/apps"
FILES = [
    "flat/de.json",
    "i18next/locales/de/app.json",
    "extension/_locales/de/messages.json",
    "flutter/app_de.arb",
    "android/res/values-de/strings.xml",
    "apple/de.lproj/Localizable.strings",
    "xcode/Localizable.xcstrings",
    "java/messages_de.properties",
    "fluent/de/main.ftl",
    "rails/locales/de.yml",
    "laravel/lang/de/app.php",
    "qt/app_de.ts",
    "gettext/de.po",
    "xliff/de.xlf",
    "xliff2/de.xlf",
    "memory/de.tmx",
]
WITHOUT_NOTES = ("flat", "i18next", "rails", "laravel")
# The signs that some format has to escape, between letters.
TEXTS = st.text("ab ü字😀\"'\\&>=:#;@?\n", max_size=12).map(lambda inner: f"x{inner}y")


def read(path, reading=PLAIN):
    return list(localisation.segments(path, reading))


def correction(segment, text):
    return Correction("row", segment.id, segment.source, [segment.translation], text)


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    return shutil.copytree(APPS, tmp_path_factory.mktemp("apps"), dirs_exist_ok=True)


def applied(copies, name, corrections):
    """Returns the segments of the corrected file, and the refusals."""
    planned = plan(APPS / name, PLAIN, corrections)
    (copies / name).write_bytes(planned.content or (APPS / name).read_bytes())
    refused = [(one.correction, one.refusal.message) for one in planned.results if one.refusal]
    return read(copies / name), refused


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_paired_with_its_source(name):
    save, greet, rest = segments = read(APPS / name)
    assert [(s.source, s.translation) for s in (save, rest)] == [
        ("Save the file", "Datei speichern"),
        ("Quit", ""),
    ]
    assert [[fault.rule for fault in checks.faults(s)] for s in segments] == [[], ["placeholder"], ["empty"]]
    assert greet.details.language == "de"
    assert save.details.note == ("" if name.startswith(WITHOUT_NOTES) else "A button")
    lines = (APPS / name).read_text(encoding="utf-8").splitlines()
    assert "Hallo!" in "".join(lines[greet.details.line - 1 :][:2])


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=15)
@given(first=TEXTS, last=TEXTS)
def test_a_corrected_file_reads_as_the_corrections_and_nothing_else_changes(name, copies, first, last):
    save, greet, rest = read(APPS / name)
    segments, refused = applied(copies, name, [correction(save, first), correction(rest, last)])
    # Fluent has no way to write a line that starts or ends with a space, but as an expression.
    if name.startswith("fluent") and refused:
        assert all("\n" in own.text for own, _ in refused)
        return
    assert refused == []
    assert [s.translation for s in segments] == [first, greet.translation, last]
    assert [(s.id, s.source) for s in segments] == [(s.id, s.source) for s in (save, greet, rest)]
    assert segments[1].draft == greet.draft


@pytest.mark.parametrize("name", FILES)
def test_a_correction_restores_the_code_confirms_the_string_and_touches_one_line(name, copies):
    _, greet, _ = read(APPS / name)
    text = greet.source.replace("Hello", "Hallo")
    segments, refused = applied(copies, name, [correction(greet, text)])
    assert (segments[1].translation, segments[1].draft, refused) == (text, False, [])
    before, after = ((root / name).read_text(encoding="utf-8").splitlines() for root in (APPS, copies))
    changed = [line for line in difflib.ndiff(before, after) if line[0] in "+-"]
    assert len(changed) == 2
    assert "&lt;" not in changed[1]


@pytest.mark.parametrize("name", FILES)
def test_a_stale_row_and_a_lost_placeholder_are_refused_and_the_rest_applied(name, copies):
    save, greet, rest = read(APPS / name)
    stale = correction(save, "Sichern")._replace(seen=["Akte retten"])
    segments, refused = applied(copies, name, [stale, correction(greet, "Servus!"), correction(rest, "Ende")])
    assert [s.translation for s in segments] == ["Datei speichern", "Hallo!", "Ende"]
    assert "has changed in the file" in refused[0][1]
    assert "is missing" in refused[1][1]


@pytest.mark.parametrize("name", FILES)
def test_a_byte_order_mark_and_windows_line_ends_are_read_and_kept(name, tmp_path):
    shutil.copytree(APPS / Path(name).parts[0], tmp_path / Path(name).parts[0])
    path = tmp_path / name
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    save, _, rest = segments = read(path)
    assert segments == read(APPS / name)
    content = plan(path, PLAIN, [correction(save, "Sichern"), correction(rest, "Ende")]).content
    assert content.startswith(b"\xef\xbb\xbf")
    assert content.count(b"\n") == content.count(b"\r\n")
    assert b"Sichern" in content
    assert b"Ende" in content


def test_msgfmt_accepts_a_corrected_po_file(copies):
    save, _, _ = read(APPS / "gettext/de.po")
    applied(copies, "gettext/de.po", [correction(save, 'Die "Datei"\\\nsichern')])
    subprocess.run(["msgfmt", "-o", copies / "de.mo", copies / "gettext/de.po"], check=True)


def test_a_source_that_no_name_tells_is_given_by_a_flag(write):
    path, source = write("german.json", '{"a": "Ja"}'), write("base.json", '{"a": "Yes"}')
    with pytest.raises(UserError, match="--source_file"):
        read(path)
    assert [(s.source, s.translation) for s in read(path, Reading(source_file=str(source)))] == [
        ("Yes", "Ja")
    ]


@pytest.mark.parametrize(
    ("source", "translation", "ending"),
    [
        (
            '{"n_one": "{{count}} file", "n_other": "{{count}} files"}',
            '{"n_one": "один файл", "n_few": "{{count}} файла", "n_other": "{{count}} файла"}',
            "json",
        ),
        (
            "en:\n n:\n  one: '%{count} file'\n  other: '%{count} files'\n",
            "ru:\n n:\n  one: один файл\n  few: '%{count} файла'\n  other: '%{count} файла'\n",
            "yml",
        ),
    ],
)
def test_russian_needs_its_many_form_and_a_count_in_the_form_that_covers_21(
    source, translation, ending, write
):
    write(f"en.{ending}", source)
    one, few, _, many = read(write(f"ru.{ending}", translation))
    assert sorted(fault.rule for fault in checks.faults(one)) == ["placeholder", "plural"]
    assert checks.faults(few) == []
    assert (many.id[-4:], many.translation, many.details.plural.absent) == ("many", "", True)
