"""What a RUN folder holds, and that no crash or mistake costs one."""

import dataclasses
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import filelock
import keras
import numpy as np
import pytest
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

import postedit
from configs.ranker import NAMED
from configs.tagger import TaggerConfig
from corpora.ranking.judgements import known_wins
from corpora.ranking.trails import read_trails
from corpora.segments import Segment
from corpora.tagging.reading import EXAMPLE, read_corpus
from export.signatures import LiveModel
from serving.clients.tagger import TaggerClient
from serving.evaluation.ranking import judge_ranker
from trainers.ranker import fitting
from trainers.ranker.judged_pairs import judged_pairs
from trainers.ranker.starting import Start
from trainers.run import run_folder, stage
from trainers.tagger import fit
from trainers.tagging.preparation import prepare

NAMES = ["tagger", "paper", "ranker", "paper_lstm", "paper_dnn"]


def metrics(run):
    return json.loads((run / "metrics.json").read_text())


def curves(run):
    logs = EventAccumulator(str(run / "logs"), {"tensors": 0}).Reload()
    return {tag: [event.step for event in logs.Tensors(tag)] for tag in logs.Tags()["tensors"]}


@pytest.mark.parametrize("name", NAMES)
def test_a_run_holds_what_the_manual_says(name, runs):
    run = runs(name)
    assert sorted(path.name for path in run.iterdir()) == [
        ".data_files.json",
        "config.yaml",
        "export",
        "logs",
        "metrics.json",
        "model.keras",
    ]
    card = json.loads((run / "export/1/assets.extra/model_card.json").read_text())
    assert card["format_version"] == metrics(run)["format_version"] == 2
    assert card["metrics"] == metrics(run)["dev"] and len(card["data"]["train"]["sha256"]) == 64
    assert {"tensorflow", "keras"} <= card["libraries"].keys() and "seed" in card["config"]
    found = curves(run)
    assert "_hparams_/session_start_info" in found
    assert found["v-dagger/f1_mult" if card["kind"] == "tagger" else "siamese/dev_loss"][:2] == [1, 2]


@pytest.mark.parametrize(("name", "stops"), [("tagger", [3, 4]), ("ranker", [2, 2])])
def test_an_interrupted_run_ends_as_an_unbroken_one(
    name, stops, runs, crowd_file, command, tmp_path, monkeypatch
):
    """It is also repeated from its own config.yaml, and stopped once in each of its stages."""
    data = (
        ["trainers.vdagger", "--train", EXAMPLE]
        if name == "tagger"
        else ["trainers.siamese", "--data", crowd_file]
    )
    arguments, save, saved = (
        [*data, "--out", tmp_path / "run", "--config", runs(name) / "config.yaml"],
        stage.Stage._save,
        [],
    )

    def save_and_stop(self):
        save(self)
        saved.append(self)
        if len(saved) in np.cumsum(stops):
            raise KeyboardInterrupt

    monkeypatch.setattr(stage.Stage, "_save", save_and_stop)
    assert [command(*arguments).status for _ in stops] == [130, 130]
    assert "not finished" in command("evaluate", EXAMPLE, "--model", tmp_path / "run").err
    assert "unfinished run with other settings" in command(*arguments, "--seed", 1).err
    assert command(*arguments).status == 0
    assert len(saved) == (8 if name == "tagger" else 6)
    assert metrics(tmp_path / "run") == metrics(runs(name))
    assert curves(tmp_path / "run") == curves(runs(name))
    ours, theirs = (
        keras.saving.load_model(run / "model.keras").get_weights() for run in (tmp_path / "run", runs(name))
    )
    assert all(np.array_equal(a, b) for a, b in zip(ours, theirs, strict=True))


def write_results(out, text, overwrite=True):
    with run_folder.writing(out, NAMED["default"], {"text": text}, overwrite) as work:
        for name in ("model.keras", "export/1/saved_model.pb", "logs/events", ".data_files.json"):
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_text(text)
        run_folder.write_metrics(work, {"text": text})


@pytest.mark.parametrize("crash_at", range(len(run_folder.RESULTS)))
def test_a_crash_while_results_move_up_loses_nothing(crash_at, tmp_path, monkeypatch):
    write_results(tmp_path, "old")
    rename, calls = Path.rename, iter(range(9))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Path, "rename", lambda *paths: 1 / (next(calls) - crash_at) and rename(*paths))
        write_results(tmp_path, "new")
    assert not (tmp_path / "metrics.json").exists()
    with pytest.raises(postedit.UserError, match="holds a finished run"):
        write_results(tmp_path, "third", overwrite=False)
    assert (
        metrics(tmp_path) == {"text": "new"} and (tmp_path / "export/2/saved_model.pb").read_text() == "new"
    )


def test_a_finished_run_is_replaced_only_on_request_and_only_by_a_whole_one(tmp_path):
    write_results(tmp_path, "old")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(postedit.UserError, match="--overwrite"):
        write_results(tmp_path, "new", overwrite=False)
    with pytest.raises(KeyboardInterrupt), run_folder.writing(tmp_path, NAMED["default"], {}, True):
        raise KeyboardInterrupt
    assert metrics(tmp_path) == {"text": "old"}
    write_results(tmp_path, "new")
    assert metrics(tmp_path) == {"text": "new"} and (tmp_path / "notes.txt").read_text() == "mine"
    # A server on RUN/export notices only a new number.
    assert [(tmp_path / f"export/{n}/saved_model.pb").read_text() for n in (1, 2)] == ["old", "new"]


@pytest.mark.parametrize("name", ["logs", "unfinished"])
def test_a_folder_that_is_not_a_run_is_left_alone(name, tmp_path):
    (tmp_path / name).mkdir()
    (tmp_path / name / "mine.txt").touch()
    with pytest.raises(postedit.UserError, match="is not a run"):
        write_results(tmp_path, "new")
    assert (tmp_path / name / "mine.txt").exists()


def test_two_trainers_cannot_share_a_folder(tmp_path):
    with filelock.FileLock(tmp_path / ".lock"), pytest.raises(postedit.UserError, match="another process"):
        write_results(tmp_path, "new")


def test_a_run_of_a_later_format_is_refused(runs, tmp_path):
    run = shutil.copytree(runs("paper_dnn"), tmp_path / "run")
    (run / "export/1/assets.extra/model_card.json").write_text('{"format_version": 3}')
    with pytest.raises(postedit.UserError, match=r"format version 3.*Upgrade"):
        postedit.load(run)


def test_held_out_segments_share_no_source_with_training():
    corpus = read_corpus(EXAMPLE)
    train, [dev] = prepare([corpus.having([*corpus.segments] * 2)], [], TaggerConfig())
    assert (len(train.segments), len(dev.segments)) == (180, 20) and not set(train.sources) & set(dev.sources)


@pytest.mark.parametrize("name", ["ranker", "paper_lstm", "paper_dnn"])
def test_training_moves_every_weight_of_a_ranker_and_beats_the_later_version(name, crowd_file, runs):
    trained, sentences = (
        keras.saving.load_model(runs(name) / "model.keras"),
        read_trails(crowd_file).sentences,
    )
    config = trained.settings
    stage.seed_everything(config.seed)
    fresh = fitting.new_ranker(
        fitting.describe_all(sentences, config), judged_pairs(sentences), Start(config)
    )
    for before, after in zip(fresh.trainable_weights, trained.trainable_weights, strict=True):
        assert before.shape == after.shape and not np.array_equal(before, after), before.path
    known = list(map(known_wins, sentences))
    later_wins = sum(np.tril(wins).sum() for wins in known) / sum(wins.sum() for wins in known)
    assert judge_ranker(postedit.load(runs(name)), sentences).scores()["accuracy"] > later_wins + 0.03


def test_odd_segments_still_give_a_sound_tagger():
    corpus = read_corpus(EXAMPLE)
    odd = [
        ("", "ohne Quelle", "ohne Quelle"),
        ("deleted", "weg", ""),
        ("empty", "", "leer"),
        ("a " * 900, "b " * 900, "c " * 50),
    ]
    train = corpus.having([*corpus.segments, *(Segment("odd", *texts) for texts in odd)])
    config = TaggerConfig(iterations=1)
    model, _ = fit(*prepare([train], [], config), config)
    (record,) = TaggerClient(LiveModel(model)).tag(["Open the file."], ["Öffnen Sie die Akte."])
    assert record["tags"][3] == "BAD" and min(record["bad_probability"]) > 0 and 0 < record["hter"] < 1


def test_a_dev_set_loses_its_overlap_and_must_then_tell_something(unseen_file, caplog):
    train, unseen = read_corpus(EXAMPLE), read_corpus(unseen_file)
    respaced = [dataclasses.replace(s, source=f" {s.source}") for s in train.segments[:30]]
    _, [dev] = prepare([train], [unseen.having([*respaced, *unseen.segments[:20]])], TaggerConfig())
    assert dev.sources == unseen.sources[:20] and "left out 30 of 50" in caplog.text
    clean = [s for s in unseen.segments if s.translation == s.post_edit]
    for segments, message in ((clean, "the same label"), (respaced, "no segment that is not trained on")):
        with pytest.raises(postedit.UserError, match=message):
            prepare([train], [unseen.having(segments)], TaggerConfig())


def test_what_is_held_out_has_an_error_even_where_errors_are_rare():
    rows = [Segment(str(i), f"source {i}", "a b", "a c" if i % 40 == 0 else "a b") for i in range(120)]
    corpus = read_corpus(EXAMPLE).having(rows)
    for seed in range(20):
        _, [dev] = prepare([corpus], [], TaggerConfig(seed=seed))
        assert dev.gold_tags.any(), seed


def test_training_leaves_the_callers_random_state_alone(tmp_path):
    def draws():
        return np.random.random(), random.random()

    def seed():
        np.random.seed(7)
        random.seed(7)

    seed()
    expected = draws()
    seed()
    postedit.train_tagger(EXAMPLE, tmp_path, config="paper", iterations=1)
    assert draws() == expected


def test_a_disk_that_takes_no_more_ends_with_one_message(tmp_path):
    """A limit on the size of files fails a write as a full disk does."""
    words = ["trainers.vdagger", "--train", EXAMPLE, "--out", tmp_path, "--config", "paper"]
    limited = ["sh", "-c", 'ulimit -f 200 && exec "$@"', "sh", sys.executable, "-B", "-m", *words]
    done = subprocess.run(limited, capture_output=True, text=True)
    assert done.returncode == 2 and "Make room" in done.stderr and "Traceback" not in done.stderr
