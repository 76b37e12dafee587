import concurrent.futures
import functools
import shutil
from pathlib import Path

import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2

import postedit
from configs.limits import MAX_BATCH_ROWS
from corpora import trained_on
from corpora.tagging.reading import EXAMPLE
from export.release import base_path, pipeline, validation
from export.saved_model import write_saved_model
from export.signatures import LiveModel
from serving import locations
from serving.embedded import model_config, parameters
from serving.runners import graphs


def contents(base):
    return sorted(path.name for path in base.iterdir() if path.name not in (".lock", ".data_files"))


@pytest.fixture
def run(runs, tmp_path):
    return shutil.copytree(runs("paper_dnn"), tmp_path / "run")


@pytest.fixture
def base(run, tmp_path):
    shutil.copytree(run / "export", tmp_path / "base")
    return tmp_path / "base"


@pytest.fixture
def unvalidated(monkeypatch):
    """Passes over a push's first stage, which takes most of its time and has tests of its own."""
    monkeypatch.setattr(validation, "validate", lambda path, _: graphs.meta_graph(path).signature_def)


def rewritten(run, change):
    """Changes a run's model, and saves and exports it again."""
    model = keras.saving.load_model(run / "model.keras")
    change(model)
    model.save(run / "model.keras")
    shutil.rmtree(run / "export")
    write_saved_model(LiveModel(model), run / "export/1", {}, {}, trained_on.hashes([]))


@pytest.mark.usefixtures("replayed_here")
def test_push_and_roll_back(run, base, command, unseen_crowd):
    (base / ".incoming-left-by-a-kill").mkdir()
    pushed = command("export.push", run, "--to", base, "--data", unseen_crowd)
    assert pushed.status == 0 and "+0.0000" in pushed.out and "versions" in pushed.out
    assert contents(base) == ["1", "2"]
    assert command("export.rollback", base).status == 0 and contents(base) == ["1", "withdrawn-2"]
    assert "no earlier version" in command("export.rollback", base).err
    with base_path.staged(base / "1", base) as copy:
        assert base_path.publish(copy) == 3


@pytest.mark.usefixtures("unvalidated")
def test_two_pushes_at_once_each_get_a_version(run, tmp_path):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        assert sorted(
            pool.map(functools.partial(pipeline.push, force=True), [run, "crowd"], [tmp_path / "new"] * 2)
        ) == [1, 2]


@pytest.mark.usefixtures("unvalidated")
def test_a_worse_ranker_is_refused_with_the_table(run, base, command, unseen_crowd):
    rewritten(run, lambda model: [weight.assign(-weight) for weight in model.head.weights])
    refused = command("export.push", run, "--to", base, "--data", unseen_crowd)
    assert refused.status == 1 and "WORSE" in refused.out and "accuracy is below" in refused.err
    assert contents(base) == ["1"]


@pytest.mark.usefixtures("unvalidated")
def test_a_worse_tagger_is_refused_unless_the_tolerance_allows_it(runs, command, unseen_file, tmp_path):
    run = shutil.copytree(runs("paper"), tmp_path / "run")
    base = shutil.copytree(run / "export", tmp_path / "base")
    rewritten(run, lambda model: model.head.bias.assign(-100))
    arguments = ["export.push", run, "--to", base, "--data", unseen_file]
    refused = command(*arguments, "--tolerance", 1)
    assert refused.status == 1 and "on: 0-9 words" in refused.err
    assert command(*arguments, "--tolerance", 1, "--slice_tolerance", 1).status == 0


@pytest.mark.usefixtures("unvalidated")
def test_a_served_version_is_replaced_only_after_a_comparison_on_unseen_rows(command, unseen_file, tmp_path):
    data = shutil.copy(EXAMPLE, tmp_path)
    postedit.train_tagger(data, tmp_path / "run", config="paper", iterations=2, held_out=0.3)
    push = ["export.push", tmp_path / "run", "--to", tmp_path / "base"]
    assert command(*push).status == 0
    found = command(*push)
    assert found.status == 0 and "left out 70 of 100 segments" in found.err and "+0.0000" in found.out
    rewritten(tmp_path / "run", lambda model: model.head.bias.assign(-100))
    assert "f1_mult is below" in command(*push).err
    trained = tmp_path / "trained.jsonl"
    rows = pd.read_csv(EXAMPLE, sep="\t", quoting=3)
    seen = np.isin(
        trained_on.hashes(zip(rows.source, rows.translation, strict=True)),
        trained_on.read(locations.trained_on_file(tmp_path / "base")),
    )
    rows[seen].to_json(trained, orient="records", lines=True)
    Path(data).unlink()
    for flags in ([], ["--data", trained]):
        refused = command(*push, *flags)
        assert refused.status == 1 and "add --force" in refused.err
    assert contents(tmp_path / "base") == ["1", "2"] and command(*push, "--force").status == 0


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("export/1/saved_model.pb", "missing or damaged"),
        ("export/1/variables/variables.data-00000-of-00001", "fresh process cannot load"),
        ("model.keras", "model.keras cannot be loaded"),
    ],
)
def test_a_half_written_file_is_refused(file, message, run, base):
    (run / file).write_bytes((run / file).read_bytes()[:500])
    with pytest.raises(validation.Refused, match=message):
        pipeline.push(run, base)
    assert contents(base) == ["1"]


@pytest.mark.usefixtures("replayed_here")
def test_an_export_of_another_model_is_refused(run, base, runs):
    shutil.copy(runs("paper_lstm") / "model.keras", run)
    with pytest.raises(validation.Refused, match=r"differs from that of model.keras"):
        pipeline.push(run, base)


@pytest.mark.usefixtures("replayed_here")
def test_a_tagger_cannot_take_a_rankers_place(base, runs):
    with pytest.raises(validation.Refused, match=r"signature (checked|compare)|break current clients"):
        pipeline.push(runs("paper"), base)


def test_signatures_may_gain_outputs_and_nothing_else(ranker):
    def changed(change):
        signatures = {
            name: type(s).FromString(s.SerializeToString()) for name, s in ranker.model.signatures.items()
        }
        change(signatures["serving_default"])
        return signatures

    validation.check_compatible(changed(lambda s: s.outputs["more"].SetInParent()), ranker.model.signatures)
    for change in (
        lambda s: s.inputs["more"].SetInParent(),
        lambda s: s.outputs.pop("wins"),
        lambda s: setattr(s.inputs["count"], "dtype", tf.int64.as_datatype_enum),
        lambda s: setattr(s.inputs["text"].tensor_shape.dim[1], "size", 8),
        lambda s: s.outputs["score"].tensor_shape.dim.add(size=1),
    ):
        with pytest.raises(validation.Refused, match="break current clients"):
            validation.check_compatible(changed(change), ranker.model.signatures)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: tf.numpy_function(abs, [x], tf.float32), "calls Python"),
        (lambda x: tf.py_function(abs, [x], tf.float32), "calls Python"),
        (tf.function(tf.abs, jit_compile=True), "needs XLA"),
        (lambda x: tf.raw_ops.CudnnRNN(input=x, input_h=x, input_c=x, params=x[0, 0])[0], "needs cuDNN"),
    ],
)
def test_what_stock_tf_serving_cannot_run_is_refused(function, message, tmp_path):
    serve = tf.function(lambda x: {"y": function(x)}, [tf.TensorSpec([1, 1, 1])], autograph=False)
    tf.saved_model.save(tf.Module(), str(tmp_path), serve.get_concrete_function())
    with pytest.raises(validation.Refused, match=message):
        validation.validate(tmp_path, None)


def test_an_op_from_another_library_is_refused(run, base):
    path = run / "export/1/saved_model.pb"
    model = saved_model_pb2.SavedModel.FromString(path.read_bytes())
    model.meta_graphs[0].graph_def.node.add(name="custom", op="SomeonesCustomOp")
    path.write_bytes(model.SerializeToString())
    with pytest.raises(validation.Refused, match="SomeonesCustomOp"):
        pipeline.push(run, base)


def test_the_zoos_config_names_every_model(run, base, command, tmp_path):
    odd = base.rename(tmp_path / 'de "formal"')
    assert (
        command("export.zoo", tmp_path, "--output", tmp_path / "models.config", "--versions", 2).status == 0
    )
    models = model_config.read_models(tmp_path / "models.config")
    assert {model.name: model.base_path for model in models} == {
        odd.name: str(odd),
        "run": str(run / "export"),
    }
    assert model_config.wanted(models[0], [1, 2, 10]) == [10, 2]
    assert 'base_path: "/models/run/export"' in command("export.zoo", tmp_path, "--mounted_at", "/models").out


def test_the_zoos_batching_parameters_merge_what_clients_send(run, command, tmp_path):
    assert command("export.zoo", tmp_path, "--batching_output", tmp_path / "batching").status == 0
    assert parameters.read_batching(tmp_path / "batching").max_batch_size == MAX_BATCH_ROWS == 128
    assert "pad_variable_length_inputs: true" in (tmp_path / "batching").read_text()
