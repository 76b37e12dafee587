"""The embedded server reads TF Serving's settings as TF Serving does."""

import shutil
import threading

import pytest

import postedit
from serving.embedded import model_config, parameters
from serving.embedded.server import Server
from serving.embedded.watcher import Watcher

EVERY_FIELD = """max_batch_size { value: 64 }
batch_timeout_micros { value: 500 }
max_enqueued_batches { value: 10 }
num_batch_threads { value: 3 }
thread_pool_name { value: "batches" }
enable_large_batch_splitting { value: true }
max_execution_batch_size { value: 32 }
allowed_batch_sizes: 16
allowed_batch_sizes: 32
pad_variable_length_inputs: true
"""


def test_every_batching_field_is_taken_and_a_misspelled_one_is_refused(write):
    assert parameters.read_batching(write("all", EVERY_FIELD)) == parameters.Batching(64, 500, 3, True)
    with pytest.raises(postedit.UserError, match=r"line 4: .*num_batch_thread\b"):
        parameters.read_batching(write("misspelled", EVERY_FIELD.replace("threads", "thread")))
    with pytest.raises(postedit.UserError, match=r"line 1: .*enabled"):
        parameters.read_metrics_path(write("misspelled", "prometheus_config { enabled: true }"))


def test_with_a_poll_wait_of_0_versions_are_looked_for_once(runs, tmp_path, monkeypatch):
    base = shutil.copytree(runs("paper") / "export", tmp_path / "base")
    polled = threading.Event()
    with Server([model_config.model_entry("m", base)], poll_seconds=0) as server:
        monkeypatch.setattr(Watcher, "poll", lambda _: polled.set())
        with postedit.load(f"grpc://{server.address}/m") as tagger:
            assert tagger.tag(["a"], ["b"])[0]["words"] == ["b"]
    assert not polled.is_set()
