import concurrent.futures
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time

import grpc
import numpy as np
import pandas as pd
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc

import postedit
from corpora.ranking import trails
from export.release import base_path, pipeline, validation
from serving.embedded import model_config
from serving.embedded.parameters import Batching
from serving.embedded.scheduler import THREADS
from serving.embedded.server import Server
from serving.embedded.watcher import Watcher
from serving.runners import remote
from serving.runners.local import LocalModel

FRAME = pd.DataFrame({"sentence_id": 1, "source": "The file.", "text": ["die Akte", "Die Datei."]})
REQUEST = "serving_default", trails.as_tensors(trails.from_frame(FRAME).sentences)


@pytest.fixture
def base(runs, tmp_path):
    return shutil.copytree(runs("paper_dnn") / "export", tmp_path / "base")


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def health(address):
    return (
        health_pb2_grpc.HealthStub(grpc.insecure_channel(address))
        .Check(health_pb2.HealthCheckRequest())
        .status
    )


def test_no_request_fails_through_a_push_a_broken_push_and_a_rollback(base, runs, tmp_path, monkeypatch):
    monkeypatch.setitem(remote.RETRY_POLICY, "retryableStatusCodes", ["DATA_LOSS"])
    broken = shutil.copytree(runs("paper_lstm"), tmp_path / "broken")
    (broken / "export/1/variables/variables.index").unlink()
    old, new = (
        postedit.load(runs(name)).rank(FRAME).predicted_score[0] for name in ("paper_dnn", "paper_lstm")
    )
    done, answers = threading.Event(), [[] for _ in range(4)]

    def query(own):
        client = postedit.load(f"grpc://{server.address}/m")
        while not done.wait(0.05):
            own.append(client.rank(FRAME).predicted_score[0])

    def all_get(score):
        wait_for(
            lambda: all(own[-1:] == [score] for own in answers) or any(client.done() for client in clients)
        )

    with (
        Server([model_config.model_entry("m", base)], poll_seconds=0.05) as server,
        concurrent.futures.ThreadPoolExecutor(4) as pool,
    ):
        clients = [pool.submit(query, own) for own in answers]
        try:
            all_get(old)
            pipeline.push(runs("paper_lstm"), base, force=True)
            all_get(new)
            with pytest.raises(validation.Refused):
                pipeline.push(broken, base)
            # The server must also survive a broken version that got past the push.
            (broken / "export/1").rename(base / "3")
            wait_for(lambda: server.dispatcher.watchers["m"].statuses.get(3, ("",))[0] == "END")
            assert base_path.roll_back(base) == (3, 2) and base_path.roll_back(base) == (2, 1)
            all_get(old)
        finally:
            done.set()
    assert [client.exception() for client in clients] == [None] * 4
    assert old != new and all(set(own) == {old, new} for own in answers)


def test_a_half_copied_version_is_served_once_it_is_whole(base):
    shutil.copytree(base / "1", base / "2", ignore=shutil.ignore_patterns("*.index"))
    (base / "3.tmp").mkdir()
    watcher = Watcher(model_config.model_entry("m", base))
    watcher.poll()
    assert list(watcher.loaded) == [1] and watcher.statuses[2].state == "END" and watcher.statuses[2].error
    shutil.copy(base / "1/variables/variables.index", base / "2/variables")
    watcher.poll()
    assert list(watcher.loaded) == [2] and watcher.statuses == {1: ("END", ""), 2: ("AVAILABLE", "")}
    shutil.rmtree(base)
    watcher.poll()
    assert list(watcher.loaded) == [2]


def test_a_specific_policy_serves_only_its_versions(write, base):
    policy = "model_version_policy { specific { versions: 1 versions: 7 } }"
    (model,) = model_config.read_models(
        write("c", f'model_config_list {{ config {{ name: "m" base_path: "{base}" {policy} }} }}')
    )
    assert model_config.wanted(model, [1, 2]) == [1]
    for text, message in (
        ("model_config_list {\n nonsense }", "line 2"),
        ("", "one or more"),
        ('model_config_list { config { name: "m" base_path: "m" } }', "absolute"),
    ):
        with pytest.raises(postedit.UserError, match=message):
            model_config.read_models(write("c", text))


def test_health_follows_the_models_and_a_port_is_not_shared(base, tmp_path):
    (tmp_path / "empty").mkdir()
    models = [model_config.model_entry("m", tmp_path / "empty")]
    with Server(models, poll_seconds=0.05) as server:
        assert health(server.address) == health_pb2.HealthCheckResponse.NOT_SERVING
        (base / "1").rename(tmp_path / "empty/1")
        wait_for(lambda: health(server.address) == health_pb2.HealthCheckResponse.SERVING)
        with (
            pytest.raises(postedit.UserError, match="cannot listen"),
            Server(models, port=int(server.address.split(":")[1])),
        ):
            pass


def test_a_busy_server_is_healthy_bounded_drops_cancelled_work_and_finishes_the_rest(base, monkeypatch):
    release, entered, predict = threading.Event(), [], LocalModel.predict
    monkeypatch.setitem(remote.RETRY_POLICY, "initialBackoff", "0.01s")
    with concurrent.futures.ThreadPoolExecutor(THREADS + 1) as pool:
        with Server([model_config.model_entry("m", base)], max_waiting=1) as server:
            patient, hasty = (remote.RemoteModel(f"grpc://{server.address}/m?timeout={t}") for t in (60, 1))
            monkeypatch.setattr(
                LocalModel, "predict", lambda *a: (entered.append(1), release.wait(60), predict(*a))[2]
            )
            held = [pool.submit(patient.predict, *REQUEST) for _ in range(THREADS)]
            wait_for(lambda: len(entered) == THREADS)
            with pytest.raises(postedit.UserError, match="DEADLINE_EXCEEDED"):
                hasty.predict(*REQUEST)
            waiting = server.dispatcher._scheduler._waiting[0]
            wait_for(waiting.answer.cancelled)
            held.append(pool.submit(patient.predict, *REQUEST))
            wait_for(lambda: list(server.dispatcher._scheduler._waiting) not in ([], [waiting]))
            with pytest.raises(postedit.UserError, match="RESOURCE_EXHAUSTED"):
                hasty.predict(*REQUEST)
            assert health(server.address) == health_pb2.HealthCheckResponse.SERVING
            threading.Timer(0.3, release.set).start()
        assert (
            all(request.result()["rank"].shape == (1, 2) for request in held) and len(entered) == THREADS + 1
        )


@pytest.mark.parametrize("batching", [None, Batching(128)])
def test_a_burst_of_single_rows_all_get_their_own_answers_and_a_bad_one_fails_alone(
    batching, runs, monkeypatch
):
    sizes, predict = [], LocalModel.predict
    monkeypatch.setattr(LocalModel, "predict", lambda *a: (sizes.append(len(a[2]["source"])), predict(*a))[1])
    start = threading.Barrier(1000)

    def ask(number):
        start.wait()
        if number % 100:
            return client.tag(["The file"], [f"Die Akte {number}"])[0]["words"][-1]
        with pytest.raises(postedit.UserError, match="valid UTF-8"):
            client.model.predict(
                "tokenized" if number else "serving_default",
                dict.fromkeys(("source", "translation"), np.array([b"\xff"], object)),
            )
        return str(number)

    with (
        Server([model_config.model_entry("m", runs("paper") / "export")], batching=batching) as server,
        postedit.load(f"grpc://{server.address}/m") as client,
        concurrent.futures.ThreadPoolExecutor(1000) as pool,
    ):
        answers = pool.map(ask, range(1000))
        assert health(server.address) == health_pb2.HealthCheckResponse.SERVING
        assert list(answers) == list(map(str, range(1000)))
    assert (3 < max(sizes) <= 128) == bool(batching)


def test_the_client_keeps_within_the_batch_size_of_a_server_that_batches(runs):
    with Server([model_config.model_entry("m", runs("paper") / "export")], batching=Batching(128)) as server:
        texts = [f"Akte {number}" for number in range(600)]
        assert len(postedit.load(f"grpc://{server.address}/m").tag(texts, texts)) == 600
        with pytest.raises(postedit.UserError, match="larger than maximum input batch size 128"):
            postedit.load(f"grpc://{server.address}/m?batch=129").tag(texts, texts)


def test_a_job_keeps_to_one_version_or_fails_clearly(base, runs):
    model = model_config.model_entry("m", base)
    model.model_version_policy.latest.num_versions = 2
    with Server([model], poll_seconds=0.05) as server:
        runner, watcher = remote.RemoteModel(f"grpc://{server.address}/m"), server.dispatcher.watchers["m"]
        job = runner.job()
        first = job(*REQUEST)["score"]
        shutil.copytree(runs("paper_lstm") / "export/1", base / "2")
        wait_for(lambda: 2 in watcher.loaded)
        assert (job(*REQUEST)["score"] == first).all() and (runner.job()(*REQUEST)["score"] != first).all()
        assert runner.pinned_url().endswith("/m?version=1")
        shutil.copytree(base / "2", base / "3")
        wait_for(lambda: 1 not in watcher.loaded)
        with pytest.raises(postedit.UserError, match="version 1 was replaced during this job"):
            job(*REQUEST)


def test_a_changed_config_file_is_followed_and_a_broken_one_is_not(base, write):
    def configure(*names):
        return write(
            "models.config", model_config.to_text([model_config.model_entry(name, base) for name in names])
        )

    path, readings = configure("a"), []

    def reread():
        readings.append(path.read_text())
        return model_config.read_models(path)

    with Server(reread(), reread=reread, reread_seconds=0.05) as server:
        write("models.config", "nonsense {")
        wait_for(lambda: readings.count("nonsense {") > 1)
        assert len(postedit.load(f"grpc://{server.address}/a").rank(FRAME)) == 2
        configure("b")
        wait_for(lambda: list(server.dispatcher.watchers) == ["b"])
        assert len(postedit.load(f"grpc://{server.address}/b").rank(FRAME)) == 2


def test_the_client_retries_until_the_server_is_up(base, monkeypatch):
    monkeypatch.setitem(remote.RETRY_POLICY, "initialBackoff", "3s")
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    with concurrent.futures.ThreadPoolExecutor() as pool:
        client = pool.submit(postedit.load, f"grpc://127.0.0.1:{port}/m")
        time.sleep(0.3)
        with Server([model_config.model_entry("m", base)], port=port):
            assert sorted(client.result().rank(FRAME).predicted_rank) == [1, 2]


def test_the_client_speaks_tls_and_checks_the_certificate(base, tmp_path, monkeypatch):
    monkeypatch.setitem(remote.RETRY_POLICY, "initialBackoff", "0.02s")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    issued = authority.issue_cert("127.0.0.1")
    credentials = grpc.ssl_server_credentials(
        [(issued.private_key_pem.bytes(), issued.cert_chain_pems[0].bytes())]
    )
    with Server([model_config.model_entry("m", base)], credentials=credentials) as server:
        assert (
            postedit.load(f"grpcs://{server.address}/m?ca={tmp_path}/ca.pem")
            .rank(FRAME)
            .equals(postedit.load(base).rank(FRAME))
        )
        with pytest.raises(postedit.UserError, match="UNAVAILABLE"):
            postedit.load(f"grpcs://{server.address}/m")


def test_the_command_listens_on_loopback_and_stops_on_sigterm(base):
    arguments = ["--model_name", "m", "--model_base_path", base, "--port", "0"]
    with subprocess.Popen(
        [sys.executable, "-m", "serving.server", *arguments], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(line for line in process.stderr if line.startswith("Listening")).split()[-1]
            assert address.startswith("127.0.0.1:")
            assert len(postedit.load(f"grpc://{address}/m").rank(FRAME)) == 2
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 0


def test_all_kinds_of_model_give_the_same_answers(embedded, runs):
    run = runs("ranker")
    places = [
        run,
        run / "export",
        run / "export/1",
        f"grpc://{embedded}/ranker",
        f"grpc://{embedded}/ranker?version=2",
    ]
    first, *others = (postedit.load(place).rank(FRAME) for place in places)
    assert all(other.equals(first) for other in others)
    assert (
        postedit.load(f"grpc://{embedded}/ranker?label=stable")
        .rank(FRAME)
        .equals(postedit.load(runs("paper_dnn")).rank(FRAME))
    )


def test_the_client_splits_a_job_that_is_larger_than_a_message(embedded):
    sources, translations = ["word " * 200] * 4500, [f"Akte {'x ' * (i % 9)}{i}" for i in range(4500)]
    records = postedit.load(f"grpc://{embedded}/tagger").tag(sources, translations)
    assert [record["words"][-1] for record in records] == list(map(str, range(4500)))
