import json
import subprocess
import sys

import pytest

from configs.errors import UserError
from corpora.tagging.reading import EXAMPLE
from trainers.run import cluster

TWO_WORKERS = """
import json, pathlib, sys
from benchmarks.workers import train_twice
print(json.dumps(train_twice(sys.argv[2:], pathlib.Path(sys.argv[1]))))
"""
# Two logical CPUs stand in for GPUs.
TWO_DEVICES = """
import json, sys
import tensorflow as tf
tf.config.set_logical_device_configuration(
    tf.config.list_physical_devices("CPU")[0], [tf.config.LogicalDeviceConfiguration()] * 2
)
import postedit
from trainers.run import cluster
both = cluster.Cluster(tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"]))
cluster.current = lambda: both
print(json.dumps(postedit.train_ranker(*sys.argv[1:], epochs=3)))
"""


def printed(*words):
    done = subprocess.run(words, capture_output=True, text=True, timeout=500)
    assert done.returncode == 0, done.stderr[-4000:]
    return json.loads(done.stdout)


@pytest.mark.full
def test_two_workers_go_on_after_a_kill_and_end_with_equal_weights(on_loopback, tmp_path):
    training = ["trainers.vdagger", "--train", EXAMPLE, "--set", "iterations=2"]
    found = printed(*on_loopback, sys.executable, "-c", TWO_WORKERS, tmp_path, *training)
    assert found["weights"][0] == found["weights"][1] != []
    assert found["resumed"] and found["written"] == [True, False] and found["dev"]["mcc"] > 0.2


@pytest.mark.full
def test_two_devices_take_the_steps_of_one(runs, crowd_file, tmp_path):
    shared = printed(sys.executable, "-c", TWO_DEVICES, crowd_file, tmp_path / "run")
    alone = json.loads((runs("ranker") / "metrics.json").read_text())
    for ours, theirs in zip(shared["epochs"], alone["epochs"], strict=True):
        assert ours["dev_loss"] == pytest.approx(theirs["dev_loss"], rel=1e-3)


@pytest.mark.parametrize(
    "text",
    ["{", '{"cluster": {"worker": ["a:1", "b:1"]}}', '{"cluster": {"worker": ["a:1"], "ps": ["b:1"]}}'],
)
def test_a_wrong_tf_config_is_refused(text, monkeypatch):
    monkeypatch.setenv("TF_CONFIG", text)
    with pytest.raises(UserError, match="TF_CONFIG: write it as"):
        cluster.current.__wrapped__()
