import dataclasses
import json
import shutil

import numpy as np
import pytest
from sklearn import metrics

import postedit
from configs import loading, tagger
from corpora.tagging import labels
from corpora.tagging.reading import read_corpus
from export.pretrained.adapter import learned_values, read_tagger
from export.pretrained.backbone import on_backbone
from models.text.words import split_texts
from trainers.pretrained_tagger import adaptation, thresholds
from trainers.pretrained_tagger.encoding import Encoder
from trainers.pretrained_tagger.lessons import Treatment, lessons_of
from trainers.tagging.classifier import Classifier


@pytest.fixture
def tokenized(unseen_file):
    return labels.tokenized(labels.labelled(read_corpus(unseen_file), split_texts), split_texts)


@pytest.fixture
def wmt(tokenized, write, tmp_path):
    """The example corpus as WMT files, with made-up source tags."""
    columns = {
        "src": tokenized.sources,
        "mt": tokenized.translations,
        "pe": [s.post_edit for s in tokenized.segments],
        "source_tags": [
            " ".join("BAD" if w == "file" else "OK" for w in s.split()) for s in tokenized.sources
        ],
    }
    for ending, lines in columns.items():
        write(f"wmt.{ending}", "\n".join(lines))
    return tmp_path / "wmt"


def test_training_moves_all_that_learns_and_goes_on_from_a_checkpoint(
    tiny_encoder, tokenized, tmp_path, monkeypatch
):
    config = loading.updated(tagger.NAMED["encoder"], tiny_encoder, "test")
    model = on_backbone(config)
    lessons = list(lessons_of(tokenized.segments, Treatment(in_points=True), np.random.default_rng(0)))
    start = model.get_weights()
    record = adaptation.Stage.record

    def interrupted(*arguments):
        record(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(adaptation.Stage, "record", interrupted)
        adaptation.adapt(model, lessons, lessons, tmp_path)
    ends = []
    for folder in (tmp_path, None):
        model.set_weights(start)
        adaptation.adapt(model, lessons, lessons, folder)
        ends.append(model.get_weights())
    learning = {id(v) for v in model.encoder_weights().values() if v.trainable}
    for variable, before, resumed, unbroken in zip(model.weights, start, *ends, strict=True):
        np.testing.assert_array_equal(resumed, unbroken)
        assert (before != unbroken).any() == (id(variable) in learning)


def test_fine_tuning_on_corpora_of_both_forms_starts_from_a_run(
    runs, tiny_encoder, wmt, unseen_file, command, tmp_path
):
    settings = tiny_encoder | {"start_from": runs("encoder"), "encoder_steps": 2, "iterations": 1}
    flags = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    training = ["trainers.vdagger", "--config", "encoder", "--train", unseen_file, "--train", wmt, *flags]
    refused = command(*training, "--out", tmp_path / "other", "--set", "lora_rank=2")
    assert refused.status == 2 and "--set lora_rank=4" in refused.err
    assert "source_mcc" in json.loads(command(*training, "--out", tmp_path / "run").out)["dev"]
    before, after = (
        learned_values(read_tagger(run))["transformer/blocks/1/widen/up"]
        for run in (runs("encoder"), tmp_path / "run")
    )
    assert np.abs(after - before).max() < 0.1 * np.abs(before).max()
    card = json.loads((tmp_path / "run/export/1/assets.extra/model_card.json").read_text())
    assert [card["data"][part]["segments"] for part in ("train", "dev")] == [180, 20]


def test_tag_and_evaluate_give_gaps_and_source_words(runs, wmt, tokenized, command):
    records = list(map(json.loads, command("tag", wmt, "--model", runs("encoder")).out.splitlines()))
    for record, source in zip(records, tokenized.sources, strict=True):
        assert len(record["gap_tags"]) == len(record["gap_bad_probability"]) == len(record["words"]) + 1
        spans = zip(record["source_starts"], record["source_ends"], strict=True)
        assert [source[a:b] for a, b in spans] == record["source_words"] == source.split()
    report = json.loads(command("evaluate", wmt, "--model", runs("encoder"), "--model", runs("tagger")).out)
    gold = {
        "gap": [tag for s in tokenized.segments for tag in s.gap_tags],
        "source": [word == "file" for source in tokenized.sources for word in source.split()],
    }
    for side, expected in gold.items():
        tags = [tag == "BAD" for record in records for tag in record[f"{side}_tags"]]
        score = report["models"][0]["scores"][f"{side}_mcc"]["value"]
        assert score == pytest.approx(metrics.matthews_corrcoef(expected, tags)) and any(tags)
        assert f"{side}_mcc" not in report["difference"]


def test_raw_and_tokenized_text_get_the_same_answers(runs):
    client = postedit.load(runs("encoder"))
    (raw,) = client.tag(["Open the file, please."], ["Öffnen Sie die Akte (bitte)."])
    (split,) = client.tag(["Open the file , please ."], ["Öffnen Sie die Akte ( bitte ) ."], tokenized=True)
    assert (raw["bad_probability"], raw["hter"]) == (split["bad_probability"], split["hter"])


@pytest.mark.parametrize(
    ("damage", "layers", "message"),
    [
        ("vocab.txt", 2, "vocab.txt"),
        ("config.json", 2, "cannot be read"),
        ("", 3, "layers=2"),
    ],
)
def test_an_unfit_backbone_is_refused(damage, layers, message, tiny_encoder, tmp_path):
    folder = shutil.copytree(
        tiny_encoder["backbone"], tmp_path / "copy", ignore=shutil.ignore_patterns(damage)
    )
    with pytest.raises(postedit.UserError, match=message):
        on_backbone(dataclasses.replace(tagger.NAMED["encoder"], backbone=str(folder), layers=layers))


@pytest.mark.parametrize("doubtful", [{"encoder_learning_rate": 1}, {"held_out": 0.05}])
def test_a_fine_tuning_that_is_harmful_or_unproven_keeps_the_start_and_says_so(
    doubtful, runs, unseen_file, command, tmp_path
):
    settings = {"start_from": runs("encoder"), "bfloat16": False, "iterations": 1} | doubtful
    flags = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    trained = command(
        "trainers.vdagger", "--config", "encoder", "--train", unseen_file, "--out", tmp_path, *flags
    )
    assert (
        "keeps its weights" in trained.err
        and json.loads((tmp_path / "metrics.json").read_text())["kept_start"]
    )
    assert ("label more rows" in trained.err) == ("held_out" in doubtful)
    ours, theirs = (
        postedit.load(run).tag(["Open the file."], ["Öffne die Akte."])[0]
        for run in (tmp_path, runs("encoder"))
    )
    for field in ("error_probability", "hter", "bad_probability", "gap_bad_probability", "tags", "gap_tags"):
        assert ours[field] == pytest.approx(theirs[field], abs=1e-3)


def test_a_tiny_dev_set_hardly_moves_a_trained_taggers_thresholds(runs, tokenized):
    model = read_tagger(runs("encoder"))
    before, corpus = learned_values(model), tokenized.having(tokenized.segments[:2])
    dev = thresholds.Dev(corpus, Encoder(model)(corpus.segments))
    thresholds.tune(model, Classifier(model.head, model.settings, dev.words()), [dev], thresholds.TRAINED)
    changes = [np.abs(value - before[name]).max() for name, value in learned_values(model).items()]
    assert 0 < max(changes) < 0.1


def test_a_tagger_learns_from_verdicts_alone(tiny_encoder, tokenized, write, tmp_path):
    rows = [
        json.dumps({"source": s.source, "translation": text, "Verdict": verdict})
        for s in tokenized.segments
        for text, verdict in ((s.post_edit, "OK"), (s.post_edit + " Akte Akte", "Wrong"))
    ]
    table = write("verdicts.jsonl", "\n".join(rows))
    with pytest.raises(postedit.UserError, match="Train with --config encoder"):
        postedit.train_tagger(table, tmp_path / "small")
    settings = tiny_encoder | {"encoder_epochs": 6, "encoder_learning_rate": 0.005}
    assert postedit.train_tagger(table, tmp_path / "run", config="encoder", **settings)["dev"]["auc"] > 0.9


def test_a_handful_of_rows_moves_a_trained_encoder_by_less_than_one_full_step(runs, tokenized):
    model = read_tagger(runs("encoder"))
    model.settings = dataclasses.replace(model.settings, start_from=str(runs("encoder")), encoder_epochs=2)
    before = learned_values(model)
    lessons = list(lessons_of(tokenized.segments[:18], Treatment(), np.random.default_rng(0)))
    model.transformer.set_merged(False)
    adaptation.adapt(model, lessons, lessons, None)
    changes = [np.abs(value - before[name]).max() for name, value in learned_values(model).items()]
    assert 0 < max(changes) < model.settings.encoder_learning_rate
