"""What a released main stored must open whole, and give the answers that it gave then."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import keras
import numpy as np
import pandas as pd
import pytest

import postedit
from configs import loading, ranker, tagger
from corpora.tagging.reading import EXAMPLE
from export.signatures import LiveModel
from serving.clients.ranker import RankerClient
from serving.clients.tagger import TaggerClient

TAGGERS = ["default", "paper", "pretrained"]
RANKERS = ["ranker", "ranker_with_hter"]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("version-1")
    shutil.unpack_archive(Path(__file__).with_name("version-1.tar.xz"), folder, filter="data")
    return folder


def check_answers(client, name, stored):
    answers = json.loads((stored / "answers.json").read_text())
    if name in RANKERS:
        ranked = client.rank(pd.read_csv(stored / "trails.csv", dtype=str, keep_default_na=False))
        assert ranked["predicted_rank"].tolist() == answers[name]["predicted_rank"]
        np.testing.assert_allclose(ranked["predicted_score"], answers[name]["predicted_score"], atol=1e-4)
        return
    for record, expected in zip(
        client.tag(*zip(*answers["segments"], strict=True)), answers[name], strict=True
    ):
        assert record.keys() == expected.keys()
        for field, value in expected.items():
            assert record[field] == pytest.approx(value, abs=1e-4), field


@pytest.mark.parametrize("name", TAGGERS + RANKERS)
def test_a_run_answers_in_every_form_and_can_be_pushed(name, stored, command, tmp_path):
    live = LiveModel(keras.saving.load_model(stored / name / "model.keras"))
    check_answers(RankerClient(live) if name in RANKERS else TaggerClient(live), name, stored)
    assert command("export.push", stored / name, "--to", tmp_path / "base").status == 0
    for model in (stored / name, stored / name / "export/1", tmp_path / "base"):
        with postedit.load(model) as client:
            check_answers(client, name, stored)


@pytest.mark.parametrize("name", TAGGERS + RANKERS)
def test_a_config_keeps_every_value(name, stored):
    path = stored / name / "config.yaml"
    config = loading.resolve(ranker.NAMED if name in RANKERS else tagger.NAMED, path)
    assert set(path.read_text().splitlines()[1:]) <= set(loading.to_yaml(config).splitlines())


def test_the_documented_imports_are_enough_for_keras(stored):
    modules = {"default": "tagger", "pretrained": "pretrained_tagger", "ranker": "ranker"}
    lines = [
        f"import models.{module}, keras; keras.saving.load_model('{name}/model.keras')"
        for name, module in modules.items()
    ]
    subprocess.run([sys.executable, "-c", "\n".join(lines)], cwd=stored, check=True)


def test_a_pretrained_run_can_be_fine_tuned(stored, tmp_path):
    """Its backbone is gone, so the RUN is all that there is to start from."""
    settings = {"start_from": stored / "pretrained", "encoder_steps": 2, "iterations": 1, "bfloat16": False}
    postedit.train_tagger(EXAMPLE, tmp_path, config="encoder", **settings)
    answers = json.loads((stored / "answers.json").read_text())
    record = postedit.load(tmp_path).tag(*zip(*answers["segments"], strict=True))[0]
    assert np.corrcoef(record["bad_probability"], answers["pretrained"][0]["bad_probability"])[0, 1] > 0.9


def test_an_export_with_tf_text_ops_can_be_inspected(stored):
    flags = ["--tag_set", "serve", "--signature_def", "serving_default", "--input_exprs"]
    words = ["run", "--dir", stored / "pretrained", *flags, 'source=["Cancel"];translation=["Abbrechen"]']
    done = subprocess.run([sys.executable, "-m", "export.inspect", *words], capture_output=True, text=True)
    assert done.returncode == 0 and "b'Abbrechen'" in done.stdout, done.stderr[-2000:]
