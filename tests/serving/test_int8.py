"""The 8-bit path, on the tiny encoder. The SavedModel is what it is compared with."""

import json
import os
import shutil
import subprocess
import sys
import zlib

import keras
import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import postedit
from corpora import trained_on
from corpora.tagging.reading import EXAMPLE, read_corpus
from export import saved_model
from export.int8.quantising import in_8_bits
from export.release import validation
from export.signatures import LiveModel
from postedit.checking.scores import Scorer
from serving import locations
from serving.runners import int8


@pytest.fixture(scope="module")
def export(runs, tmp_path_factory):
    path, model = (
        tmp_path_factory.mktemp("int8") / "1",
        keras.saving.load_model(runs("encoder") / "model.keras"),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(saved_model, "LEAST_INT8_WIDTH", 0)
        saved_model.write_saved_model(LiveModel(model), path, {}, {}, trained_on.hashes([]))
    return path


def chances(records):
    return np.hstack([[record["error_probability"], *record["bad_probability"]] for record in records])


def test_answers_are_near_the_saved_models_whatever_the_batch(export, monkeypatch, tmp_path):
    corpus = read_corpus(EXAMPLE)
    sources = [*corpus.sources, "", " ".join(corpus.sources[:20])]
    translations = [*corpus.translations, "", " ".join(corpus.translations[:20])]
    with postedit.load(export) as tagger:
        quick = tagger.tag(sources, translations)
        alone = [tagger.tag([sources[row]], [translations[row]])[0] for row in (0, -2, -1)]
        assert tagger.tag([], []) == []
    np.testing.assert_allclose(chances(alone), chances([quick[row] for row in (0, -2, -1)]), atol=1e-5)
    cached = Scorer(str(export), tmp_path).cache.file

    monkeypatch.setenv("POSTEDIT_INT8", "0")
    gaps = np.abs(chances(quick) - chances(postedit.load(export).tag(sources, translations)))
    assert 1e-5 < gaps.mean() < 0.005
    assert Scorer(str(export), tmp_path).cache.file != cached


@pytest.mark.parametrize("name", [locations.INT8_ENCODER, locations.ENCODER_WEIGHTS])
def test_a_file_that_was_cut_short_is_named(name, export, tmp_path):
    copy = shutil.copytree(export, tmp_path / "1")
    (copy / name).write_bytes((copy / name).read_bytes()[:-100])
    with pytest.raises(postedit.UserError, match=f"cannot be loaded: {name}"):
        postedit.load(copy)


def test_a_push_refuses_a_broken_8_bit_encoder_even_where_it_is_not_used(export, tmp_path, monkeypatch):
    copy = shutil.copytree(export, tmp_path / "1")
    (copy / locations.INT8_ENCODER).write_bytes(b"broken")
    monkeypatch.setenv("POSTEDIT_INT8", "0")
    with pytest.raises(validation.Refused, match="8-bit encoder cannot be run"):
        validation.check_int8(copy)


def test_a_graph_whose_encoder_cannot_be_found_is_refused_when_it_is_loaded(export, monkeypatch):
    monkeypatch.setattr(int8, "_ENCODER_FUNCTION", "__a_name_of_another_tensorflow_")
    with pytest.raises(postedit.UserError, match="no function for the 8-bit encoder"):
        postedit.load(export)


@pytest.mark.usefixtures("replayed_here")
def test_a_push_compares_the_8_bit_encoders_that_are_served(export, runs, command, unseen_file, tmp_path):
    """The new model is the served one in float32, and only its 8-bit weights are worthless."""
    run = shutil.copytree(runs("encoder"), tmp_path / "run", ignore=shutil.ignore_patterns("export"))
    spoilt = shutil.copytree(export, run / "export/1")
    shutil.copytree(export, tmp_path / "base/1")
    encoder = onnx.load(spoilt / locations.INT8_ENCODER)
    for tensor in (node.attribute[0].t for node in encoder.graph.node if node.op_type == "Constant"):
        if tensor.data_type == onnx.TensorProto.FLOAT and tensor.dims:
            tensor.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(tensor) * -100))
    onnx.save(encoder, spoilt / locations.INT8_ENCODER)
    described = json.loads((spoilt / locations.INT8_DESCRIPTION).read_text())
    described["crc32"] = zlib.crc32((spoilt / locations.INT8_ENCODER).read_bytes())
    (spoilt / locations.INT8_DESCRIPTION).write_text(json.dumps(described))
    refused = command("export.push", run, "--to", tmp_path / "base", "--data", unseen_file)
    assert refused.status == 1 and "WORSE" in refused.out


def test_onnx_runtime_keeps_no_record_of_its_use(export, tmp_path, on_loopback):
    """With telemetry on, it stores an id and a queue of events in the cache folder."""
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "ORT_DISABLE_TELEMETRY": "0"}
    script = f"import postedit, sys; postedit.load({str(export)!r}); assert 'onnxruntime' in sys.modules"
    subprocess.run([*on_loopback, sys.executable, "-c", script], env=os.environ | home, check=True)
    assert {path.name for path in tmp_path.iterdir()} <= {".keras"}


@given(arrays(np.float32, (6, 3), elements=st.floats(-8, 8, width=32)))
def test_no_two_neighbouring_weights_can_overflow_16_bits(kernel):
    whole, scales = in_8_bits(kernel)
    extremes = [a * whole[::2].astype(int) + b * whole[1::2].astype(int) for a in (0, 255) for b in (0, 255)]
    assert np.abs(extremes).max() < 2**15
    assert (np.abs(whole * scales - kernel) <= np.abs(kernel).max(axis=0) / 126 + 1e-9).all()
