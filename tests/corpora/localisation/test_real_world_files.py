"""Files as tools really write them."""

import pandas as pd
import pytest

from configs.errors import UserError
from configs.reading import PLAIN, Reading
from corpora.checks import failed_checks
from corpora.histories import import_trails
from corpora.ranking.trails import read_trails
from corpora.tables import write_table
from corpora.tagging.reading import read_corpus


@pytest.fixture
def read(cases):
    return lambda name, reading=PLAIN: read_corpus(cases / "files" / name, reading).segments


def test_only_confirmed_xliff_segments_are_no_drafts(read):
    drafts = [s.id for s in read("states.xlf") if s.draft]
    assert drafts == ["approved-no", "mt", "rejected", "mq-assembled", "mq-rejected", "sdl-rejected"]
    assert [s.id for s in read("xliff2.xlf") if not s.draft] == ["final"]


def test_an_unchanged_draft_is_no_label(cases):
    path = cases / "files/states.xlf"
    labelled = [s.id for s in read_corpus(f"{path}+{path}").segments if s.post_edit is not None]
    assert labelled == ["approved-yes", "sub", "sub:sub1", "target-translate", "inbin"]


def test_xliff_says_which_text_is_judged(read):
    assert ("a red car", "ein blaues Boot") in [(s.source, s.translation) for s in read("states.xlf")]
    segments = {s.id: s for s in read("xliff2.xlf")}
    assert "Offen die Akte." in segments["mrk-yes"].translation
    assert "sm-no" not in segments
    assert failed_checks(segments["moved-code:a"]) == failed_checks(segments["moved-code:b"]) == []


def test_a_review_table_gives_its_post_edits_to_the_file(cases):
    (segment,) = read_corpus(f"{cases}/files/pair.po+{cases}/files/pair.review.csv").segments
    assert (segment.translation, segment.post_edit) == ("Retten Sie die Akte.", "Speichern Sie die Datei.")


def test_tmx_has_one_direction_and_every_variant(read):
    assert [s.source for s in read("tmx-all-mixed-order.tmx")] == ["Close the lid.", "Open the lid."]
    assert [s.translation for s in read("tmx-two-variants.tmx")] == ["Öffnen", "Aufmachen"]
    assert [failed_checks(s) for s in read("tmx-inline.tmx")] == [[], []]
    with pytest.raises(UserError, match=r"line 5: holds the control character U\+0003"):
        read("tmx-control-char.tmx")


@pytest.mark.parametrize("spelling", ["utf-8", "UTF-8"])
@pytest.mark.parametrize("name", ["po-ascii-says-utf8.po", "po-latin1-header-utf8-text.po"])
def test_a_given_encoding_overrides_a_po_header(name, spelling, cases, command):
    outcome = command("check", cases / "files" / name, "--model=none", "--encoding", spelling)
    assert outcome.status == 0
    text = read_corpus(cases / "files" / name, Reading(spelling, encoding_given=True)).translations[-1]
    assert not text.isascii()
    assert text in (cases / "files" / name).read_text(encoding="utf-8")


def test_a_charset_may_stand_on_its_own_line(read):
    assert read("po-split-charset.po")[0].translation == "Öffnen"


def test_an_empty_po_file_is_an_error(write):
    with pytest.raises(UserError, match="is empty"):
        read_corpus(write("de.po", ""))


def test_every_weblate_action_that_changes_the_text_is_a_version(cases):
    frame = import_trails([cases / "files/weblate.json"], PLAIN)
    assert list(frame.text) == ["Offen die Akte", "Die Datei offen", "Datei öffnen"]
    assert frame.worker.nunique() == 3


def test_a_row_of_totals_is_no_sentence(cases):
    assert len(read_trails(cases / "files/trails-total-row.csv").sentences) == 2


def test_text_that_looks_like_a_workbooks_escape_stays_as_typed(tmp_path):
    path = tmp_path / "job.xlsx"
    write_table(pd.DataFrame({"source": ["a_x0020_b"], "translation": ["c"]}), path)
    assert read_corpus(path).sources == ["a_x0020_b"]
