"""Which string of which file a row goes to, and which rows are refused."""

import datetime
import json
import unicodedata
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from configs.reading import PLAIN
from corpora import localisation
from corpora.segments import Segment
from postedit.reports import tag_outputs

WITH_FILE = "file,id,source,translation,post_edit"


def texts(path):
    return [segment.translation for segment in localisation.segments(Path(path), PLAIN)]


@pytest.fixture
def twins(put):
    for folder in ("locales", "admin/locales"):
        put(f"{folder}/en.json", {"a": "Open"})
        put(f"{folder}/de.json", {"a": "Offen"})
    return lambda root=Path(): texts(root / "locales/de.json") + texts(root / "admin/locales/de.json")


def test_ids_that_differ_in_white_space_are_two_strings(command, po, sheet):
    po(("Name:", "Nahme:"), ("Name: ", "Nahme: "))
    assert command("apply", sheet(["Name: ", "Name: ", "Nahme: ", "Name: "]), "de.po").status == 0
    assert texts("de.po") == ["Nahme:", "Name: "]
    po(("Name:", "Nahme:"))
    assert command("apply", "review.csv", "de.po").status == 1


@pytest.mark.parametrize("newer", ["Fermer\u00a0?", "Fermer  ?", "Fermer\n?", "Fermer ? "])
def test_a_colleagues_change_of_white_space_is_a_change(newer, command, po, sheet):
    po(("Close?", newer))
    outcome = command("apply", sheet(["Close?", "Close?", "Fermer ?", "Quitter ?"]), "de.po")
    assert (outcome.status, texts("de.po")) == (1, [newer])
    assert "has changed in the file" in outcome.err


def test_a_correction_of_white_space_alone_is_written(command, po, sheet):
    po(("Close?", "Fermer ?"))
    command("apply", sheet(["Close?", "Close?", "Fermer ?", "Fermer\u00a0?"]), "de.po")
    assert texts("de.po") == ["Fermer\u00a0?"]


def test_decomposed_accents_and_windows_line_ends_are_no_change(command, po, sheet):
    po(("Café\nmenu", "Café\nMenü"), ("Door", "Tür"))
    rows = [["Café\nmenu", "Café\nmenu", "Café\nMenü", "Café\nKärtchen"], ["Door", "Door", "Tür", "Tür"]]
    rows = [[unicodedata.normalize("NFD", cell).replace("\n", "\r\n") for cell in row] for row in rows]
    assert command("apply", sheet(*rows), "de.po")[:2] == (0, "de.po: applied 1, refused 0.\n")
    assert texts("de.po") == ["Café\nKärtchen", "Tür"]


def test_a_row_goes_to_the_file_that_it_names_and_to_no_namesake(command, twins, sheet):
    sheet(["locales/de.json", "a", "Open", "Offen", "Öffnen"], columns=WITH_FILE)
    assert command("apply", "review.csv", "admin/locales/de.json").status == 2
    assert twins() == ["Offen", "Offen"]
    assert command("apply", "review.csv").status == 0
    assert twins() == ["Öffnen", "Offen"]
    Path("locales/de.json").unlink()
    assert command("apply", "review.csv", "admin/locales/de.json").status == 2
    assert texts("admin/locales/de.json") == ["Offen"]


def test_a_name_that_fits_two_files_is_not_guessed(command, twins, sheet, tmp_path, monkeypatch):
    sheet(["locales/de.json", "a", "Open", "Offen", "Öffnen"], columns=WITH_FILE)
    monkeypatch.chdir("admin")
    outcome = command("apply", "../review.csv", "locales/de.json")
    assert (outcome.status, twins(tmp_path)) == (2, ["Offen", "Offen"])
    assert "may be about locales/de.json or ../locales/de.json" in outcome.err


@pytest.mark.parametrize("folder", [".", "admin", "locales", ".."])
def test_each_named_file_is_written_from_any_folder(folder, command, twins, sheet, tmp_path, monkeypatch):
    rows = [[f"{own}locales/de.json", "a", "Open", "Offen", f"Auf {own}"] for own in ("", "admin/")]
    sheet(*rows, columns=WITH_FILE)
    monkeypatch.chdir(folder)
    assert command("apply", tmp_path / "review.csv").status == 0
    assert twins(tmp_path) == ["Auf ", "Auf admin/"]


def test_a_file_that_is_gone_stops_no_other(command, twins, sheet):
    rows = [[name, "a", "Open", "Offen", "Öffnen"] for name in ("gone/de.json", "locales/de.json")]
    outcome = command("apply", sheet(*rows, columns=WITH_FILE))
    assert (outcome.status, twins()) == (2, ["Öffnen", "Offen"])
    assert "gone/de.json: no such file" in outcome.err


def test_a_row_without_a_file_is_not_written_everywhere(command, twins, sheet):
    row = ["a", "Open", "Offen", "Öffnen"]
    assert "names no file" in command("apply", sheet(row)).err
    sheet(["locales/de.json", *row[:3], ""], ["", *row], columns=WITH_FILE)
    assert "line 3: names no file" in command("apply", "review.csv", "admin/locales/de.json").err
    assert twins() == ["Offen", "Offen"]


def test_a_second_report_keeps_a_correction_beside_the_text_that_it_was_made_for(check, command, po, fill):
    po(("5 mg", "50 mg"))
    check("de.po", "--output=found.csv")
    fill("found.csv", "5 mg", post_edit="5 Milligramm")
    po(("5 mg", "500 mg"))
    check("de.po", "--output=found.csv")
    rows = [(row["translation"], row["post_edit"]) for row in fill("found.csv")]
    assert rows == [("500 mg", ""), ("50 mg", "5 Milligramm")]
    assert (command("apply", "found.csv").status, texts("de.po")) == (1, ["500 mg"])


def test_a_second_report_gives_no_correction_to_another_key_with_the_same_texts(check, put, fill):
    for keys in ("a", "ab"):
        put("en.json", dict.fromkeys(keys, "5 mg"))
        put("de.json", dict.fromkeys(keys, "50 mg"))
        check("de.json", "--output=found.csv")
        rows = fill("found.csv", "a", post_edit="5 mg")
    assert [row["post_edit"] for row in rows] == ["5 mg", ""]


@pytest.mark.parametrize(("corpus", "expected"), [("job.csv", ["Auf"]), ("job.xlf", ["", "Auf"])])
def test_a_correction_follows_a_renumbered_line_but_stays_with_a_catalogues_id(corpus, expected, fill):
    path = Path("review.csv")
    for number in "12":
        record = {"hter": 0, "checks": [], "words": [], "tags": [], "starts": [], "ends": []}
        tagged = [(Segment(number, "Open", "Offen"), record)]
        tag_outputs.write(tag_outputs.Job(corpus, PLAIN, {}), tagged, [path], finds_errors=False)
        rows = fill(path, "1", post_edit="Auf")
    assert [row["post_edit"] for row in rows] == expected


def test_a_row_that_was_applied_does_not_stand_in_the_way_of_the_next(command, po, sheet):
    po(("Open", "Auf"))
    outcome = command(
        "apply", sheet(["Open", "Open", "Offen", "Auf"], ["Open", "Open", "Auf", "Öffnen"]), "de.po"
    )
    assert (outcome.out, texts("de.po")) == ("de.po: applied 1, refused 1.\n", ["Öffnen"])


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_an_editors_table_goes_back_into_the_file(ending, check, command, po):
    po(("Hi %s", "Hallo"), ("5 mg", "50 mg"))
    table = f"found.{ending}"
    check("de.po", "--output", table)
    frame = (pd.read_csv if ending == "csv" else pd.read_excel)(table).assign(post_edit=["Hallo %s", None])
    (frame.to_csv if ending == "csv" else frame.to_excel)(table, index=False)
    check("de.po", "--output", table)
    assert command("apply", table, "de.po")[:2] == (0, "de.po: applied 1, refused 0.\n")
    assert texts("de.po") == ["Hallo %s", "50 mg"]


def test_the_winners_of_a_ranking_go_into_the_file(command, po, sheet):
    po(("Open", "Offen"))
    rows = ["Open", "Open", "Offen", 2], ["Open", "Open", "Öffnen", 1]
    assert (
        command("apply", sheet(*rows, columns="sentence_id,source,text,predicted_rank"), "de.po").status == 0
    )
    assert texts("de.po") == ["Öffnen"]


@pytest.mark.parametrize(
    "value", ["#NAME?", datetime.datetime(2027, 5, 1), datetime.time(10, 30), True, 0.5, 7]
)
def test_a_cell_that_is_no_text_any_more_is_refused_also_after_a_second_report(value, check, command, po):
    po(("5 mg", "50 mg"))
    check("de.po", "--output=found.xlsx")
    book = openpyxl.load_workbook("found.xlsx")
    assert (book.active["F1"].value, book.active["F2"].number_format) == ("post_edit", "@")
    book.active["F2"].number_format = "General"
    book.active["F2"] = value
    book.save("found.xlsx")
    for _ in range(2):
        outcome = command("apply", "found.xlsx")
        assert (outcome.status, texts("de.po")) == (1, ["50 mg"])
        assert "format the cell as text" in outcome.err
        check("de.po", "--output=found.xlsx")


@pytest.mark.parametrize(
    ("source", "cell", "is_written"),
    [
        ("- Add one", "#NAME?", False),
        ("- Add one", "#¿NOMBRE?", False),
        ("- Add one", "Err:509", False),
        ("True", "WAHR", False),
        ("1/2", "02-Jan", False),
        ("May 1", "01.05.2027", False),
        ("+49 1234567890", "4.91235E+11", False),
        ("007", "7", False),
        ("TRUE", "WAHR", True),
        ("True", "Wahr", True),
        ("1,000.5", "1.000,5", True),
        ("12/31/2027", "31.12.2027", True),
        ("Tag it!", "#Markieren!", True),
    ],
)
def test_a_csv_cell_that_a_spreadsheet_has_converted_is_refused(
    source, cell, is_written, command, put, sheet
):
    put("en.json", {"a": source})
    put("de.json", {"a": "alt"})
    assert command("apply", sheet(["a", source, "alt", cell]), "de.json").status == (not is_written)
    assert texts("de.json") == [cell if is_written else "alt"]


@pytest.mark.parametrize("sign", ["\0", "\x07", "\x0b", "\r", "\x1b", "\x7f", "\x9d", "\ufffd"])
def test_a_control_character_is_refused_unless_the_source_has_it(sign, command, put):
    put("en.json", {"a": "Ring", "b": f"Ring{sign}it"})
    put("de.json", {"a": "alt", "b": "alt"})
    rows = (
        {"id": key, "source": source, "translation": "alt", "post_edit": f"Läute{sign}es"}
        for key, source in json.loads(Path("en.json").read_bytes()).items()
    )
    outcome = command("apply", put("review.jsonl", "\n".join(map(json.dumps, rows))), "de.json")
    assert texts("de.json") == ["alt", f"Läute{sign}es"]
    assert f"U+{ord(sign):04X}" in outcome.err


def test_the_projects_settings_say_how_its_files_are_read(command, put, sheet):
    put("base.json", {"a": "Open"})
    put("german.json", {"a": "Offen"})
    put("postedit.yaml", "source_file: base.json\ntarget_language: de\n")
    assert command("apply", sheet(["a", "Open", "Offen", "Öffnen"]), "german.json").status == 0
    assert "Öffnen" in Path("german.json").read_text(encoding="utf-8")
