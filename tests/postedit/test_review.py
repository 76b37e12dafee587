"""A localisation engineer's files, through the commands."""

import io
import json

import openpyxl
import pandas as pd
import pytest
from lxml import etree

from corpora import tables
from corpora.segments import Segment
from corpora.tagging.reading import EXAMPLE, read_corpus
from postedit.reports import tag_outputs


@pytest.mark.parametrize("name", ["tagger", "paper", "encoder"])
def test_inline_codes_are_single_words_and_a_lost_one_is_noted(name, runs, samples, command, write, tmp_path):
    job = write("job.xlf", (samples / "job.xlf").read_bytes())
    assert (
        command("tag", job, "--model", runs(name), "--output", job, "--output", tmp_path / "a.jsonl").status
        == 0
    )
    record = json.loads((tmp_path / "a.jsonl").read_text().splitlines()[0])
    assert record["words"] == ["Öffnen", "Sie", "die", "<g1>", "Datei", "</g1>", "."]
    note = etree.parse(job).find(".//{*}note[@from='postedit']").text
    assert f"HTER {record['hter']:.2f}. Failed: placeholder <x2/> is missing." in note


def test_a_note_is_one_line_of_suspect_phrases():
    words = ["a", "<b\nc=d>", "e", "f", "\\"]
    record = {"hter": 0.5, "checks": [], "route": "edit", "words": words, "starts": [0, 2, 10, 12, 13]}
    record |= {
        "ends": [1, 9, 11, 13, 14],
        "tags": ["BAD", "BAD", "OK", "BAD", "BAD"],
        "gap_tags": ["BAD", "OK", "BAD"],
    }
    expected = 'HTER 0.50, edit. Suspect: "a <b c=d>", "f\\". Words missing: at the start, after "<b c=d>".'
    assert tag_outputs.note(Segment("1", "", ""), record) == expected
    spans = [
        {"side": "translation", "start": 0, "end": 1, "severity": "major"},
        {"side": "source", "start": 2, "end": 5, "severity": "major"},
    ]
    note = tag_outputs.note(Segment("1", "x y z", "a"), record | {"error_probability": 0.9, "spans": spans})
    assert note == f'Likely wrong 0.90. Major: "a". Left out: "y z". {expected}'


@pytest.mark.parametrize("ending", [".csv", ".tsv", ".xlsx"])
def test_a_review_table_reads_back_and_holds_no_formula(ending, runs, command, write, tmp_path):
    rows = [("007", "=1+1", "@the file"), ("1e3", "'-x", 'die Akte,\r\n"so"'), ("NA", "null", "")]
    job = write(
        "a.jsonl", "\n".join(json.dumps(dict(zip(("Key", "EN", "DE"), row, strict=True))) for row in rows)
    )
    columns = ["--column", "id=key", "--column", "source=EN", "--column", "translation=de"]
    output = tmp_path / f"review{ending}"
    assert command("tag", job, "--model", runs("tagger"), *columns, "--output", output).status == 0
    assert [(s.id, s.source, s.translation) for s in read_corpus(output).segments] == rows
    if ending == ".xlsx":
        sheet = openpyxl.load_workbook(output).active
        assert "f" not in {cell.data_type for row in sheet for cell in row} and "[Akte]" in sheet["I3"].value
    else:
        assert "'=1+1" in output.read_text()


def test_trails_may_have_their_own_column_names(command, write):
    path = write("a.csv", "Key;Source;Text;Target\n1;s;ignored;The file.\n1;s;ignored;the fiel\n")
    out = command(
        "rank", path, "--model", "crowd", "--column", "sentence_id=Key", "--column", "text=Target"
    ).out
    assert pd.read_csv(io.StringIO(out))[["Target", "duplicate"]].to_numpy().tolist() == [
        ["The file.", False],
        ["the fiel", False],
    ]


def test_the_threshold_for_a_risk_routes_as_evaluate_said(runs, command, unseen_file, tmp_path):
    model = ["--model", runs("tagger")]
    evaluated = command(
        "evaluate",
        unseen_file,
        *model,
        "--risk",
        0.3,
        "--acceptable_hter",
        0.15,
        "--plot",
        tmp_path / "a.svg",
    )
    safe = json.loads(evaluated.out)["models"][0]["routing"]["safe"]
    assert (
        f"use --threshold {safe['threshold']}" in evaluated.err
        and b"<svg" in (tmp_path / "a.svg").read_bytes()
    )
    routed = [*model, "--threshold", safe["threshold"]]
    shipped = command("tag", unseen_file, *routed, "--only", "ship")
    assert shipped.status == 0 and 0 < len(shipped.out.splitlines()) == round(100 * safe["shipped"]) < 100
    edited = 1 - safe["shipped"]
    assert [
        command("tag", unseen_file, *routed, "--fail_above", share).status
        for share in (edited, edited - 0.01)
    ] == [0, 1]


def test_checks_alone_can_fail_a_build(runs, command, samples):
    words = ["tag", samples / "job.sdlxliff", "--model", runs("paper"), "--fail_above", 0]
    failed = command(*words)
    assert failed.status == 1 and "1 of 2 segments go to an editor" in failed.err
    assert command(*words, "--skip_check", "empty").status == 0
    assert command(*words, "--skip_check", "empty", "--threshold", 0.99).status == 0


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.tmx", "a"])
def test_a_large_file_is_streamed_with_the_same_answers(name, runs, command, write, tmp_path, monkeypatch):
    frame = pd.read_csv(EXAMPLE, sep="\t", quoting=3)[["source", "translation"]]
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    frame.to_csv(tmp_path / "a.csv", index=False)
    write("a.src", "\n".join(frame.source))
    write("a.mt", "\n".join(frame.translation))
    unit = "<tu>" + '<tuv lang="x"><seg><![CDATA[{}]]></seg></tuv>' * 2 + "</tu>"
    write("a.tmx", f"<tmx>{''.join(map(unit.format, frame.source, frame.translation))}</tmx>")

    def answers():
        out = command("tag", tmp_path / name, "--model", runs("paper")).out
        return [(r["id"], r["words"], r["tags"]) for r in map(json.loads, out.splitlines())]

    whole = answers()
    for setting in (
        "corpora.tagging.reading._KEPT_SEGMENTS",
        "corpora.tagging.reading._TABLE_ROWS",
        "serving.clients.tagger._WINDOW",
    ):
        monkeypatch.setattr(setting, 7)
    assert answers() == whole and [row[0] for row in whole] == [str(n) for n in range(1, 101)]


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_writing_a_review_again_keeps_what_an_editor_typed(ending, runs, command, write, tmp_path):
    review = tmp_path / f"review{ending}"

    def tagged(rows):
        job = write("job.csv", "source,translation\n" + "\n".join(rows))
        assert command("tag", job, "--model", runs("encoder"), "--output", review).status == 0
        return tables.read_table(review, ["source"]).frame.fillna("")

    first = tagged(["Open,Auf", "Save,Retten", "Close,Nah", "Print,Druck"])
    assert list(first)[3:6] == ["error_probability", "spans", "verdict"]
    typed = {
        "post_edit": ["=Öffnen", "Speichern", "Schließen", ""],
        "verdict": ["", "", "", "wrong"],
        "Comment": ["007", "", "", ""],
    }
    tables.write_table(first.assign(**typed), review)
    again = tagged(["New,Neu", "Open,Auf", "Save,Retten", "Print,Drucken"])
    assert again[["source", "translation", "post_edit", "verdict", "Comment"]].to_numpy().tolist() == [
        ["New", "Neu", "", "", ""],
        ["Open", "Auf", "=Öffnen", "", "007"],
        ["Save", "Retten", "Speichern", "", ""],
        ["Print", "Drucken", "", "", ""],
        ["Close", "Nah", "Schließen", "", ""],
        ["Print", "Druck", "", "wrong", ""],
    ]


def test_a_review_that_cannot_be_read_is_not_replaced(runs, command, write):
    review = write("review.csv", "source,translation,post_edit\nOpen,Auf,Öffnen".encode("cp1252"))
    refused = command("tag", EXAMPLE, "--model", runs("paper"), "--output", review)
    assert refused.status == 2 and "editor's work" in refused.err and b"\xd6ffnen" in review.read_bytes()


def test_routing_by_error_probability_and_spans_that_agree_with_it(runs, command, unseen_file):
    tagged = command("tag", unseen_file, "--model", runs("encoder"), "--error_threshold", 0.5)
    records = list(map(json.loads, tagged.out.splitlines()))
    wrong = [record["error_probability"] > 0.5 for record in records]
    assert 0 < sum(wrong) < 100 and f"{sum(wrong)} are likely wrong" in tagged.err
    for record, is_wrong in zip(records, wrong, strict=True):
        assert (record["route"] == "edit") == (is_wrong or bool(record["checks"]))
        assert any(span["severity"] == "major" for span in record["spans"]) == is_wrong
        for span in record["spans"]:
            prefix = "source_" if span["side"] == "source" else ""
            assert span["start"] in record[f"{prefix}starts"] and span["end"] in record[f"{prefix}ends"]
