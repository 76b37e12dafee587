"""What a released main stored must open whole, and give the answers that it gave then."""

import subprocess
import sys

import keras
import numpy as np
import pytest

import postedit
from configs import loading, ranker, tagger
from corpora.tagging.reading import EXAMPLE
from export.signatures import LiveModel
from serving import locations
from serving.kinds import KINDS
from tests.released.stored_runs import EVERY_RUN, NAMES, TAGGERS, answers, ask, assert_same, unpacked


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return {version: unpacked(version, tmp_path_factory.mktemp("stored")) for version in NAMES}


@pytest.mark.parametrize(("version", "name"), EVERY_RUN)
def test_a_run_answers_as_it_did_from_keras_and_from_its_export(version, name, stored, monkeypatch):
    """tests/installed pushes and serves each."""
    monkeypatch.setenv("POSTEDIT_INT8", "0")
    folder = stored[version]
    live = LiveModel(keras.saving.load_model(folder / name / "model.keras"))
    assert_same(ask(KINDS[live.kind].client(live), folder), answers(folder)[name])
    assert locations.saved_model(folder / name) == locations.saved_model(folder / name / "export/1")
    with postedit.load(folder / name) as client:
        assert_same(ask(client, folder), answers(folder)[name])


def test_a_stored_8_bit_encoder_is_run_and_answers_nearly_alike(stored):
    with postedit.load(stored[2] / "pretrained") as client:
        both = ask(client, stored[2]), answers(stored[2])["pretrained"]
    ours, theirs = (np.hstack([record["bad_probability"] for record in records]) for records in both)
    assert 1e-5 < np.abs(ours - theirs).mean() < 0.01


@pytest.mark.parametrize(("version", "name"), EVERY_RUN)
def test_a_config_keeps_every_value(version, name, stored):
    path = stored[version] / name / "config.yaml"
    config = loading.resolve(tagger.NAMED if name in TAGGERS else ranker.NAMED, path)
    assert set(path.read_text().splitlines()[1:]) <= set(loading.to_yaml(config).splitlines())


def test_the_documented_imports_are_enough_for_keras(stored):
    modules = {"default": "tagger", "pretrained": "pretrained_tagger", "ranker": "ranker"}
    lines = [
        f"import models.{module}, keras; keras.saving.load_model('{folder / name}/model.keras')"
        for name, module in modules.items()
        for folder in stored.values()
    ]
    subprocess.run([sys.executable, "-c", "\n".join(lines)], check=True)


@pytest.mark.full
@pytest.mark.parametrize("version", NAMES)
def test_a_pretrained_run_can_be_fine_tuned(version, stored, unseen_file, tmp_path):
    """Its backbone is gone, so the RUN is all that there is to start from."""
    folder = stored[version]
    settings = {"start_from": folder / "pretrained", "encoder_steps": 2, "iterations": 1, "bfloat16": False}
    postedit.train_tagger(EXAMPLE if version == 1 else unseen_file, tmp_path, config="encoder", **settings)
    after, before = ask(postedit.load(tmp_path), folder)[0], answers(folder)["pretrained"][0]
    assert np.corrcoef(after["bad_probability"], before["bad_probability"])[0, 1] > 0.9


def test_an_export_with_tf_text_ops_can_be_inspected(stored):
    flags = ["--tag_set", "serve", "--signature_def", "serving_default", "--input_exprs"]
    words = ["run", "--dir", stored[1] / "pretrained", *flags, 'source=["Cancel"];translation=["Abbrechen"]']
    done = subprocess.run([sys.executable, "-m", "export.inspect", *words], capture_output=True, text=True)
    assert done.returncode == 0 and "b'Abbrechen'" in done.stdout, done.stderr[-2000:]
