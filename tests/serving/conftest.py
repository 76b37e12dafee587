import shutil
import subprocess

import grpc
import pytest

from serving.embedded import model_config
from serving.embedded.server import Server


@pytest.fixture(scope="session")
def models_config(runs, tmp_path_factory):
    """A tagger, and a ranker with two versions and a label."""
    zoo = tmp_path_factory.mktemp("zoo")
    shutil.copytree(runs("paper_dnn") / "export/1", zoo / "ranker/1")
    shutil.copytree(runs("ranker") / "export/1", zoo / "ranker/2")
    ranker = model_config.model_entry("ranker", zoo / "ranker")
    ranker.model_version_policy.all.SetInParent()
    ranker.version_labels["stable"] = 1
    (zoo / "models.config").write_text(
        model_config.to_text([ranker, model_config.model_entry("tagger", runs("tagger") / "export")])
    )
    return zoo / "models.config"


@pytest.fixture(scope="session")
def server(models_config):
    options = {"max_message_mib": 4, "rest_port": 0, "metrics_path": "/metrics"}
    with Server(model_config.read_models(models_config), **options) as running:
        yield running


@pytest.fixture(scope="session")
def embedded(server):
    return server.address


@pytest.fixture(scope="session", params=["embedded", "tensorflow_model_server"])
def address(request, models_config, tmp_path_factory):
    """The protocol tests run against stock TF Serving too, where it is installed."""
    if request.param == "embedded":
        yield request.getfixturevalue("embedded")
        return
    if not shutil.which(request.param):
        pytest.skip("tensorflow_model_server is not on PATH")
    # It cannot be told to listen on loopback alone, so it gets a Unix socket and no port.
    path = tmp_path_factory.mktemp("socket") / "grpc"
    flags = ["--port=0", f"--grpc_socket_path={path}", "--allow_version_labels_for_unavailable_models"]
    with subprocess.Popen([request.param, f"--model_config_file={models_config}", *flags]) as process:
        try:
            grpc.channel_ready_future(grpc.insecure_channel(f"unix:{path}")).result(120)
            yield f"unix:{path}"
        finally:
            process.terminate()
