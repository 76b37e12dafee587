import subprocess
import sys
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from tensorflow.core.protobuf import config_pb2

from export.release import validation
from export.signatures import LiveModel
from serving import locations
from serving.runners import tensors
from serving.runners.local import BadRequest, warm_up_requests


def example(client, number):
    request = list(warm_up_requests(Path(client.model.name)))[number]
    return request.model_spec.signature_name, {
        name: tensors.to_array(t) for name, t in request.inputs.items()
    }


@pytest.mark.parametrize("name", ["tagger", "paper", "encoder", "ranker", "paper_lstm", "paper_dnn", "crowd"])
@pytest.mark.usefixtures("replayed_here")
def test_the_export_matches_the_reloaded_keras_model(name, runs):
    """tests/installed does so in a fresh process, for every kind."""
    run = locations.folder(name) if name == "crowd" else runs(name)
    live = LiveModel(keras.saving.load_model(run / "model.keras"))
    signatures = validation.validate(run / "export/1", live)
    outputs = {
        key: set(signature.outputs) for key, signature in signatures.items() if not key.startswith("__")
    }
    if live.kind == "tagger":
        names = {"length", "hter", "words", "starts", "ends", "tags", "bad_probability"}
        if name == "encoder":
            names |= {f"source_{name}" for name in names - {"hter"}} | {"gap_tags", "gap_bad_probability"}
            names |= {"error_probability", "severity", "word_error_probability"}
            names |= {"source_severity", "source_word_error_probability"}
        assert outputs == {"serving_default": names, "tokenized": names}
    else:
        names = {"score", "wins", "rank", "preference", "faulty"}
        assert outputs == {"serving_default": names, "checked": names, "compare": {"probability"}}


def test_each_weight_is_stored_once_and_no_text_is(runs):
    model = keras.saving.load_model(runs("tagger") / "model.keras")
    files = [path.read_bytes() for path in (runs("tagger") / "export/1").rglob("*") if path.is_file()]
    stored = (runs("tagger") / "export/1/variables/variables.data-00000-of-00001").stat().st_size
    assert stored < 1.1 * sum(weight.nbytes for weight in model.get_weights())
    assert not any(
        b"Arbeitsspeicher" in data or str(Path(__file__).parents[2]).encode() in data for data in files
    )


def test_saved_model_cli_lists_the_signatures(runs):
    tool = [sys.executable, "-m", "tensorflow.python.tools.saved_model_cli"]
    shown = subprocess.run(
        [*tool, "show", "--dir", runs("ranker") / "export/1", "--all"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "signature_def['compare']" in shown.stdout and "signature_def['serving_default']" in shown.stdout


@pytest.mark.parametrize(
    ("signature", "name", "value", "message"),
    [
        (0, "source", ["one row"], "as many rows as source"),
        (0, "seconds", [[1], [1]], "seconds must be as wide as"),
        (0, "count", [4, 1], "count must be from 0"),
        (0, "count", [-1, 1], "count must be from 0"),
        (0, "parent", [[-1, 0, 3], [-1, 0, 0]], "parent must be -1 or an index"),
        (0, "parent", [[-1, 0, 1], [1, 0, 0]], "parent must be -1 or an index"),
        (0, "parent", [[-2, 0, 1], [-1, 0, 0]], "parent must be -1 or an index"),
        (0, "parent", [[-1, 2, 1], [-1, 0, 0]], "cycle"),
        (0, "parent", [[-1, 0, 1], [0, 0, 0]], "cycle"),
        (0, "seconds", [[1, -1, 1], [1, 1, 1]], "must not be negative"),
        (0, "source", [b"\xff", b""], "valid UTF-8"),
        (0, "source", [b"\xed\xa0\x80", b""], "valid UTF-8"),
        (0, "source", [b"\xe0\x80\x80", b""], "valid UTF-8"),
        (0, "source", ["x" * 20_001, ""], "at most 20000 characters"),
        (1, "first_count", [0], "first_count must be from 1 to 6"),
        (1, "second_count", [7], "second_count must be from 1 to 6"),
    ],
)
def test_the_graph_refuses_malformed_tensors(ranker, signature, name, value, message):
    signature, inputs = example(ranker, signature)
    with pytest.raises(BadRequest, match=message):
        ranker.model.predict(signature, inputs | {name: np.array(value, inputs[name].dtype)})


@pytest.mark.parametrize(
    ("shape", "message"), [((6,), "first_seconds must have 2 dim"), ((1, 5), "as wide as 6")]
)
def test_the_graph_checks_the_shapes_that_a_session_does_not(ranker, shape, message):
    """Python's `Session.run` checks declared shapes itself. A callable skips that, as TF Serving does."""
    signature, inputs = example(ranker, 1)
    inputs, definition = (
        inputs | {"first_seconds": np.ones(shape, np.float32)},
        ranker.model.signatures[signature],
    )
    options = config_pb2.CallableOptions(
        feed=[definition.inputs[name].name for name in inputs], fetch=[definition.outputs["probability"].name]
    )
    with pytest.raises(tf.errors.InvalidArgumentError, match=message):
        ranker.model._session._make_callable_from_options(options)(*inputs.values())


def test_a_batch_that_would_pad_to_a_huge_answer_is_refused(any_tagger):
    translation = np.array(["a " * 5000] + [""] * 999, object)
    with pytest.raises(BadRequest, match="send smaller batches"):
        any_tagger.model.predict("tokenized", {"source": translation, "translation": translation})
    assert len(any_tagger.tag(translation, translation)) == 1000


def test_requests_that_a_server_has_merged_pass_the_size_check(ranker):
    """TF Serving pads each with its first element, up to the widest."""
    signature, inputs = example(ranker, 0)
    merged = {name: np.repeat(values[:1], 128, axis=0) for name, values in inputs.items()}
    for name, values in merged.items():
        if values.ndim == 2:
            merged[name] = np.hstack([values, np.repeat(values[:, :1], 200, axis=1)])
    ranks = ranker.model.predict(signature, merged, ["rank"])["rank"]
    assert (ranks[:, :3] == ranker.model.predict(signature, inputs)["rank"][0]).all() and not ranks[
        :, 3:
    ].any()
