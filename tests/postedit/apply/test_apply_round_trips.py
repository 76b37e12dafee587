"""What spreadsheets and editors do to a sheet between `check` and `apply`."""

import codecs
import json
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment

from postedit.checking.baseline import DEFAULT_NAME

WITH_VERDICT = "id,source,translation,post_edit,verdict"
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n"\n\n'


@pytest.fixture
def german(put):
    put("en.json", {"a": "Close 5 files"})
    return put("de.json", {"a": "6 Dateien zumachen"})


@pytest.mark.parametrize("flags", [[], ["--encoding=cp1252"]])
def test_a_sheet_in_a_code_page_does_not_spoil_a_file_in_utf_8(flags, command, german, put):
    before = german.read_bytes()
    row = "a;Close 5 files;6 Dateien zumachen;5 Dateien schließen"
    put("review.csv", f"id;source;translation;post_edit\n{row}\n", "cp1252")
    outcome = command("apply", "review.csv", "de.json", *flags)
    assert (outcome.status, german.read_bytes()) == (2, before)
    assert ("CSV UTF-8" in outcome.err, "--encoding" in outcome.err) == (True, False)


def test_a_file_in_utf_8_is_not_given_text_in_a_code_page(command, put, sheet):
    put("en.json", {"a": "Close", "b": "Open"})
    path = put("de.json", {"a": "Zu", "b": "Öffnen"})
    before = path.read_bytes()
    outcome = command("apply", sheet(["a", "Close", "Zu", "Schließen"]), "de.json", "--encoding=cp1252")
    assert (outcome.status, path.read_bytes(), "is UTF-8" in outcome.err) == (2, before, True)


def test_the_sheet_of_a_file_in_a_code_page_goes_back_with_the_same_flag(check, command, fill, po):
    path = po(("Close 5 files", "6 Dateien zumachen"), encoding="cp1252")
    check("de.po", "--encoding=cp1252", "--output=found.csv")
    fill("found.csv", "Close 5 files", post_edit="5 Dateien schließen")
    assert command("apply", "found.csv", "--encoding=cp1252").status == 0
    assert '"5 Dateien schließen"' in path.read_text("cp1252")


@pytest.mark.parametrize("typed", ["Закрыть 5 файлов", "保存", "Wyślij 5 plików", "5 dosyayı gönderiş yap"])
def test_letters_that_became_question_marks_are_refused(typed, command, german, sheet):
    row = ["a", "Close 5 files", "6 Dateien zumachen", typed.encode("ascii", "replace").decode()]
    outcome = command("apply", sheet(row), "de.json")
    assert (outcome.status, "question marks" in outcome.err) == (1, True)
    assert command("apply", sheet([*row, "right"], columns=WITH_VERDICT), "de.json").status == 0


@pytest.mark.parametrize(
    ("source", "typed"),
    [("Sure?", "Sûr ? Oui ?"), ("Sure?", "Echt??"), ("Sure?", "是吗?好"), ("See a?b=c", "Siehe a?b=c")],
)
def test_real_question_marks_are_written(source, typed, command, po, sheet):
    po((source, "alt"))
    assert command("apply", sheet([source, source, "alt", typed]), "de.po").status == 0


def test_the_verdict_not_accepts_nothing(check, command, fill, german):
    check("de.json", "--output=found.csv")
    fill("found.csv", "a", verdict="not")
    assert (command("apply", "found.csv").status, check("de.json").status) == (1, 1)


@pytest.mark.parametrize("source", ["Done", "Done\n"])
def test_confirming_a_fuzzy_string_twice_accepts_nothing(source, check, command, fill, put):
    path = put("de.po", f'{HEADER}#, fuzzy\nmsgid {json.dumps(source)}\nmsgstr "Fertig"\n')
    check("de.po", "--fail_on=fuzzy", "--output=found.csv")
    fill("found.csv", source, verdict="right")
    assert [command("apply", "found.csv").status for _ in range(2)] == [0, 0]
    assert ("fuzzy" in path.read_text(), Path(DEFAULT_NAME).exists()) == (False, False)


@pytest.mark.parametrize("work", ["worksheet", "comment", "formula", "header"])
def test_a_workbook_with_work_that_would_be_lost_is_not_replaced(work, check, german):
    check("de.json", "--output=found.xlsx")
    book = openpyxl.load_workbook("found.xlsx")
    if work == "worksheet":
        book.create_sheet("Queries")["A1"] = "Ask about the five"
    elif work == "comment":
        book.active["E2"].comment = Comment("Ask about the five", "editor")
    elif work == "formula":
        book.active["F2"] = "=E2"
    else:
        book.active["F1"], book.active["F2"] = "Korrektur", "5 Dateien zumachen"
    book.save("found.xlsx")
    before = Path("found.xlsx").read_bytes()
    outcome = check("de.json", "--output=found.xlsx")
    assert (outcome.status, Path("found.xlsx").read_bytes()) == (2, before)
    assert "another --output" in outcome.err


def test_an_empty_worksheet_does_not_keep_a_workbook_from_being_written(check, german):
    check("de.json", "--output=found.xlsx")
    book = openpyxl.load_workbook("found.xlsx")
    book.create_sheet()
    book.save("found.xlsx")
    assert check("de.json", "--output=found.xlsx").status == 1


@pytest.mark.parametrize(("comment", "expected"), [("", "Ask"), ("#. A button\n", "A button\nAsk")])
def test_a_remark_in_the_note_column_outlasts_writing_again(comment, expected, check, fill, put):
    put("de.po", f'{HEADER}{comment}msgid "5 mg"\nmsgstr "50 mg"\n')
    check("de.po", "--output=found.csv")
    fill("found.csv", "5 mg", note="Ask")
    for _ in range(2):
        check("de.po", "--output=found.csv")
        assert [row["note"] for row in fill("found.csv")] == [expected]


def test_a_mistyped_verdict_beside_a_correction_is_named(command, german, sheet):
    before = german.read_bytes()
    row = ["a", "Close 5 files", "6 Dateien zumachen", "5 Dateien zumachen", "rigth"]
    outcome = command("apply", sheet(row, columns=WITH_VERDICT), "de.json")
    assert (outcome.status, "'rigth'" in outcome.err, german.read_bytes()) == (1, True, before)


@pytest.mark.parametrize(
    ("typed", "counts", "held"),
    [(["Zu", "Ende"], "applied 0, refused 2", "alt"), (["Zu", "Zu"], "applied 1, refused 0", "Zu")],
)
def test_rows_of_one_string_are_written_only_if_they_agree(typed, counts, held, command, po, sheet):
    path = po(("Close", "alt"))
    outcome = command("apply", sheet(*(["Close", "Close", "alt", text] for text in typed)), "de.po")
    assert (outcome.out, f'msgstr "{held}"' in path.read_text()) == (f"de.po: {counts}.\n", True)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("de.json", '{"Close": "Zu"}'),
        ("de.yml", "Close: Zu\n"),
        ("de.po", f'{HEADER}msgid "Close"\nmsgstr "Zu"\n'),
    ],
)
def test_a_file_of_plain_ascii_is_not_given_text_in_a_code_page(name, content, command, put, sheet):
    put(name.replace("de", "en"), content.replace("Zu", "Close"))
    path = put(name, content)
    outcome = command("apply", sheet(["Close", "Close", "Zu", "Schließen"]), name, "--encoding=cp1252")
    assert (outcome.status, path.read_text(), "Leave out --encoding" in outcome.err) == (2, content, True)


def test_a_csv_sheet_comes_back_from_a_double_click_in_excel(check, command, fill, po):
    path = po(("Close 5 files", "6 Dateien schließen"))
    check("de.po", "--output=found.csv")
    # Excel takes a CSV file without a byte-order mark to be in the machine's code page.
    data = Path("found.csv").read_bytes()
    shown = data.decode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "cp1252")
    Path("found.csv").write_bytes(shown.encode("utf-8-sig"))
    fill("found.csv", "Close 5 files", post_edit="5 Dateien schließen")
    assert command("apply", "found.csv").status == 0
    assert '"5 Dateien schließen"' in path.read_text()


@pytest.mark.parametrize("name", ["", "Comment"])
def test_a_sheet_with_two_columns_of_one_name_is_not_replaced(name, check, german):
    check("de.json", "--output=found.xlsx")
    book = openpyxl.load_workbook("found.xlsx")
    for column in "NO":
        book.active[f"{column}1"], book.active[f"{column}2"] = name, f"Remark {column}"
    book.save("found.xlsx")
    before = Path("found.xlsx").read_bytes()
    outcome = check("de.json", "--output=found.xlsx")
    assert (outcome.status, Path("found.xlsx").read_bytes()) == (2, before)
    assert "its own name" in outcome.err
