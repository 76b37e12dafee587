"""First use, on a preset made from the tiny encoder; and then the real one."""

import io
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import postedit
from configs import loading, tagger
from corpora.ranking.trails import read_trails
from corpora.tagging.reading import read_corpus
from export.pretrained import hub
from export.pretrained.adapter import write_preset
from export.pretrained.ranker_adapter import write_ranker_preset
from serving import locations
from serving.evaluation.ranking import judge_ranker
from serving.evaluation.tagging import judge_tagger
from serving.presets import cache


@pytest.fixture
def preset(runs, tmp_path, monkeypatch):
    monkeypatch.setattr(locations, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(locations, "PRESETS", tmp_path / "presets")
    write_preset(runs("encoder"), tmp_path / "presets/tiny")
    return tmp_path / "presets/tiny"


@pytest.mark.usefixtures("replayed_here")
def test_a_first_use_survives_an_interruption_and_is_needed_once(
    preset, runs, command, tmp_path, monkeypatch
):
    def interrupted(words, **_):
        (words[-1] / "export/1").mkdir(parents=True)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(subprocess, "run", interrupted)
        postedit.load("tiny")
    # What `kill -9` leaves.
    run = cache.place(preset, None, tmp_path / "cache/presets")
    (run.with_suffix(".partial") / "export").mkdir(parents=True)
    texts = ["Open the file."], ["Öffnen Sie die Akte."]
    (ours,), (whole,) = (postedit.load(model).tag(*texts) for model in ("tiny", runs("encoder")))
    np.testing.assert_allclose(ours["bad_probability"], whole["bad_probability"], atol=0.01)
    next(run.glob("export/1/variables/*.data*")).unlink()
    assert postedit.load("tiny").tag(*texts) == [ours]
    monkeypatch.setattr(cache, "_build", None)
    assert command("export.push", "tiny", "--to", tmp_path / "base").status == 0
    assert postedit.load(tmp_path / "base").tag(*texts) == [ours]


@pytest.mark.full
@pytest.mark.usefixtures("replayed_here")
def test_a_rankers_preset_shares_the_encoder_of_its_tagger(preset, runs, command, crowd_file, tmp_path):
    ranker = preset.with_name("tiny-ranker")
    write_ranker_preset(runs("reading_ranker"), ranker)
    config = ranker / "config.yaml"
    config.write_text(config.read_text().replace(str(runs("encoder")), str(preset)))
    ours, theirs = (
        locations.saved_model(name) / locations.ENCODER_WEIGHTS for name in ("tiny-ranker", "tiny")
    )
    assert ours.samefile(theirs)
    assert command("export.push", "tiny-ranker", "--to", tmp_path / "base").status == 0
    frame = pd.read_csv(crowd_file).drop(columns="rank").head(40)
    pushed, whole = (
        postedit.load(model).rank(frame) for model in (tmp_path / "base", runs("reading_ranker"))
    )
    np.testing.assert_allclose(pushed.predicted_score, whole.predicted_score, atol=0.02)


def test_other_weights_than_the_adapter_was_trained_on_are_refused(preset, tiny_encoder, tmp_path):
    other = shutil.copytree(tiny_encoder["backbone"], tmp_path / "other")
    (other / "vocab.txt").write_text((other / "vocab.txt").read_text().replace("[PAD]", "[GAP]"))
    config = preset / "config.yaml"
    config.write_text(config.read_text().replace(tiny_encoder["backbone"], str(other)))
    with pytest.raises(postedit.UserError, match="trained on other weights"):
        postedit.load("tiny")
    assert not [path for path in (tmp_path / "cache/presets").iterdir() if path.suffix in ("", ".partial")]


def test_a_download_asks_for_the_pinned_revision(tiny_encoder, monkeypatch):
    asked = []

    def download(repo_id, revision, filename):
        asked.append(revision)
        return Path(tiny_encoder["backbone"], filename)

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda **_: None)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    hub.downloaded(loading.resolve(tagger.NAMED, locations.stored("multilingual") / "config.yaml").backbone)
    assert asked and all(re.fullmatch("[0-9a-f]{40}", revision) for revision in asked)


def test_the_default_fine_tuning_starts_from_the_preset(preset, unseen_file, tmp_path, monkeypatch):
    monkeypatch.setattr(locations, "DEFAULT_TAGGER", "tiny")
    metrics = postedit.train_tagger(unseen_file, tmp_path / "run", config="encoder", bfloat16=False)
    config = loading.resolve(tagger.NAMED, tmp_path / "run/config.yaml")
    assert (config.start_from, config.layers) == ("tiny", 2)
    assert metrics["start"]["metric"] > 0.4 and metrics["dev"]["f1_mult"] >= metrics["start"]["metric"] - 1e-6


@pytest.mark.parametrize("name", ["multilingual", "multilingual-small"])
def test_the_package_holds_at_most_25_mb_of_a_shipped_tagger(name):
    assert 0 < sum(path.stat().st_size for path in locations.stored(name).iterdir()) <= 25e6


@pytest.mark.full
def test_the_shipped_tagger_finds_plain_errors():
    source = "The invoice must be paid within 30 days."
    right = "Die Rechnung muss innerhalb von 30 Tagen bezahlt werden."
    wrong = [right.replace("30", "80"), source, "Die Rechnung muss", "Der Hund schläft im Garten."]
    with postedit.load() as tagger:
        good, number, copied, cut, unrelated = tagger.tag([source] * 5, [right, *wrong])
        short = tagger.tag(["Log out", "Try Again", "Log out"], ["Abmelden", "Reintentar", "Anmelden"])
        (plain,) = tagger.tag(["Save file"], ["Datei speichern"])
    assert [record["error_probability"] >= 0.5 for record in (good, *short)] == [False, False, False, True]
    assert min(record["error_probability"] for record in (number, copied, cut, unrelated)) >= 0.5
    assert "BAD" not in good["tags"] + plain["tags"]
    assert number["tags"][number["words"].index("80")] == "BAD"
    assert cut["gap_tags"][-1] == cut["source_tags"][cut["source_words"].index("days")] == "BAD"
    assert min(record["hter"] for record in (copied, cut, unrelated)) > good["hter"] + 0.2


@pytest.mark.full
def test_the_demo_says_how_large_the_download_is(capsys):
    from postedit import demo

    demo.show_preset()
    shown = capsys.readouterr().out
    assert shown.index("1.9 GB") < shown.index("[80]")


def test_the_shipped_tagger_keeps_its_accuracy(real_data):
    with postedit.load() as tagger:
        edits = judge_tagger(tagger, read_corpus("mlqe-pe/et-en/test20").sample(150, seed=0)).scores()
        pairs = pd.read_json(real_data / "measure/demetr.jsonl", lines=True)
        pairs = pairs[pairs.severity == "critical"].sample(60, random_state=0)
        records = tagger.tag([*pairs.source] * 2, [*pairs.correct, *pairs.changed])
    errors = roc_auc_score([0] * len(pairs) + [1] * len(pairs), [r["error_probability"] for r in records])
    assert edits["mcc"] > 0.40
    assert edits["hter_pearson"] > 0.6
    assert errors > 0.85


def test_the_small_tagger_keeps_its_accuracy(real_data):
    with postedit.load("multilingual-small") as tagger:
        edits = judge_tagger(tagger, read_corpus("mlqe-pe/et-en/test20").sample(150, seed=0)).scores()
        right, wrong = tagger.tag(["Delete account"] * 2, ["アカウントを削除", "アカウントを作成"])
    assert edits["mcc"] > 0.33
    assert right["error_probability"] < 0.1 < 0.5 < wrong["error_probability"]
    assert wrong["spans"] and not right["spans"]


@pytest.mark.parametrize(("corpus", "floor"), [("stanford", 0.64), ("zaidan", 0.70)])
def test_the_small_ranker_keeps_its_accuracy(corpus, floor, real_data):
    sentences = read_trails(real_data / f"trails/{corpus}.csv").sentences
    assert judge_ranker(postedit.load("crowd"), sentences).scores()["accuracy"] > floor


@pytest.mark.full
def test_the_default_ranker_reads_the_source(command, cases):
    ranked = pd.read_csv(io.StringIO(command("rank", cases / "ranker/mistranslations.csv").out))
    assert ranked.truth[ranked.predicted_rank == 1].tolist() == ["good"] * 8
    assert ranked.set_index("text").rank_reason["Das Wetter ist heute schön"].startswith("likely wrong")


def test_a_model_answers_without_keras_which_can_still_be_imported_afterwards():
    script = """import sys, pandas, postedit
postedit.load("crowd").rank(pandas.DataFrame({"sentence_id": [1], "source": "a", "text": "b"}))
print("keras" in sys.modules)
from tensorflow.keras.optimizers import Adam
print(Adam.__name__)"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["False", "Adam"]
