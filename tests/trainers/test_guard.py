"""A fine-tuning on a selected sample neither moves the calibration nor loses what its start found."""

import json
import random

import numpy as np
import pytest

import postedit
from configs.limits import LIKELY_WRONG
from corpora.tagging.reading import read_corpus
from export.pretrained.adapter import learned_values, read_tagger
from trainers.pretrained_tagger import fitting, guard

QUICK = {"config": "encoder", "bfloat16": False, "iterations": 1}


@pytest.fixture(scope="module")
def errors(runs, unseen_file):
    """The wrong segments that the start flags."""
    wrong = [segment for segment in read_corpus(unseen_file).segments if segment.wrong]
    found = probabilities(runs("encoder"), wrong) >= LIKELY_WRONG
    return [segment for segment, is_flagged in zip(wrong, found, strict=True) if is_flagged]


@pytest.fixture
def familiar_guard(errors, write, monkeypatch):
    """The small start is sure of few of the package's own texts, so these take their place."""
    rows = ["\t".join(["de", s.source, s.post_edit, s.translation]) for s in errors]
    monkeypatch.setattr(guard, "_TEXTS", write("guard.tsv", "\n".join(["header", *rows])))


def probabilities(run, segments):
    records = postedit.load(run).tag([s.source for s in segments], [s.translation for s in segments])
    return np.array([record["error_probability"] for record in records])


def sheet(write, name, rows):
    return write(name, "\n".join(map(json.dumps, rows)))


@pytest.mark.full
def test_a_sheet_of_false_alarms_does_not_silence_the_tagger(runs, errors, write, tmp_path):
    rng = random.Random(0)
    rows = [
        {
            "source": f"{s.source} {'.' * copy}",
            "translation": s.translation,
            "verdict": "wrong" if rng.random() < 1 / 8 else "right",
        }
        for copy in range(1, 7)
        for s in errors
    ]
    postedit.train_tagger(
        sheet(write, "findings.jsonl", rows),
        tmp_path / "run",
        start_from=runs("encoder"),
        held_out=0.5,
        **QUICK,
    )
    assert len(errors) > 20
    assert (probabilities(tmp_path / "run", errors) >= LIKELY_WRONG).mean() >= 0.95


@pytest.mark.full
@pytest.mark.usefixtures("familiar_guard")
def test_a_gain_on_dev_is_refused_if_the_guard_set_is_lost(runs, unseen_file, write, tmp_path, caplog):
    backwards = [
        {"source": s.source, "translation": text, "verdict": verdict}
        for s in read_corpus(unseen_file).segments
        for text, verdict in ((s.post_edit, "wrong"), (f"{s.post_edit} Akte Akte", "right"))
    ]
    settings = QUICK | {"start_from": runs("encoder"), "encoder_epochs": 6, "encoder_learning_rate": 0.01}
    metrics = postedit.train_tagger(sheet(write, "verdicts.jsonl", backwards), tmp_path / "run", **settings)
    assert metrics["fine_tuned"]["metric"] > 0.9 > metrics["start"]["metric"]
    assert metrics["kept_start"] and "plain errors that the start finds" in caplog.text


@pytest.mark.full
@pytest.mark.parametrize("columns", [{"findings": "meaning"}, {}])
def test_only_a_sample_moves_the_thresholds_of_tags(columns, runs, unseen_file, write, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_objection", lambda *_: "")
    rows = [
        {"source": s.source, "translation": s.translation, "post_edit": s.post_edit} | columns
        for s in read_corpus(unseen_file).segments
    ]
    settings = QUICK | {"start_from": runs("encoder"), "encoder_steps": 1}
    postedit.train_tagger(sheet(write, "edits.jsonl", rows), tmp_path / "run", **settings)
    before, after = (learned_values(read_tagger(run)) for run in (runs("encoder"), tmp_path / "run"))
    for name in ("decisions/thresholds", "decisions/tag_fits", "decisions/hter_fit"):
        assert np.array_equal(before[name], after[name]) == bool(columns)


@pytest.mark.parametrize(
    ("columns", "is_selected"),
    [
        ({}, False),
        ({"human_score": 80}, False),
        ({"verdict": "right"}, True),
        ({"findings": "placeholder: %s is missing"}, True),
        ({"file": "de.po", "unit": "1"}, True),
    ],
)
def test_verdicts_and_the_rows_of_a_sheet_or_a_store_are_selected(columns, is_selected, write):
    row = {"source": "Open", "translation": "Offen", "post_edit": "Öffnen"} | columns
    [segment] = read_corpus(sheet(write, "rows.jsonl", [row])).segments
    assert segment.selected == is_selected


@pytest.mark.usefixtures("familiar_guard")
def test_the_guard_notices_a_silenced_tagger_and_restores_its_level(runs):
    tagger = read_tagger(runs("encoder"))
    held = guard.Guard(tagger)
    tagger.decisions.error_fit.assign_sub([0, 0, 0, 20])
    assert held.lost(tagger).is_too_much
    held.restore_calibration(tagger)
    assert not held.lost(tagger).is_too_much
