import concurrent.futures
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time

import grpc
import pandas as pd
import pytest
import trustme
from grpc_health.v1 import health_pb2, health_pb2_grpc

import postedit
from export import warm_up
from export.release import base_path, pipeline, validation
from serving.embedded import model_config
from serving.embedded.server import THREADS, Server
from serving.embedded.watcher import Watcher
from serving.runners import remote
from serving.runners.local import LocalModel

FRAME = pd.DataFrame({"sentence_id": 1, "source": "The file.", "text": ["die Akte", "Die Datei."]})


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
    monkeypatch.setattr(remote, "RETRY_PAUSES", ())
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
            pipeline.push(runs("paper_lstm"), base)
            all_get(new)
            with pytest.raises(validation.Refused):
                pipeline.push(broken, base)
            # The server must also survive a broken version that got past the push.
            (broken / "export/1").rename(base / "3")
            wait_for(lambda: server._watchers["m"].statuses.get(3, ("",))[0] == "END")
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
        with pytest.raises(postedit.UserError, match="cannot listen"):
            Server(models, port=int(server.address.split(":")[1]))


def test_waiting_is_bounded_deadlines_hold_and_a_stop_finishes_what_is_under_way(base, monkeypatch):
    release, entered, predict = threading.Event(), [], LocalModel.predict
    with concurrent.futures.ThreadPoolExecutor(THREADS) as pool:
        with Server([model_config.model_entry("m", base)], max_waiting=1) as server:
            patient, hasty = (remote.RemoteModel(f"grpc://{server.address}/m?timeout={t}") for t in (60, 1))
            monkeypatch.setattr(
                LocalModel, "predict", lambda *a: (entered.append(1), release.wait(60), predict(*a))[2]
            )
            held = [pool.submit(patient.predict, *warm_up.requests("ranker")[0]) for _ in range(THREADS)]
            wait_for(lambda: len(entered) == THREADS)
            for code in ("DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED"):
                with pytest.raises(postedit.UserError, match=code):
                    hasty.predict(*warm_up.requests("ranker")[0])
            threading.Timer(0.3, release.set).start()
        assert all(request.result()["rank"].shape == (2, 3) for request in held)


def test_the_client_retries_until_the_server_is_up(base, monkeypatch):
    monkeypatch.setattr(remote, "RETRY_PAUSES", (0.2,) * 300)
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        port = reserved.getsockname()[1]
    with concurrent.futures.ThreadPoolExecutor() as pool:
        client = pool.submit(postedit.load, f"grpc://127.0.0.1:{port}/m")
        time.sleep(0.3)
        with Server([model_config.model_entry("m", base)], port=port):
            assert sorted(client.result().rank(FRAME).predicted_rank) == [1, 2]


def test_the_client_speaks_tls_and_checks_the_certificate(base, tmp_path, monkeypatch):
    monkeypatch.setattr(remote, "RETRY_PAUSES", ())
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
