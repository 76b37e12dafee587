"""The REST API, as a script that was written for stock TF Serving uses it."""

import base64
import json
import re
import shlex
import subprocess
from pathlib import Path

import httpx
import numpy as np
import pytest

import postedit
from serving.embedded import parameters, rest

ROW = {"source": "Save the file.", "translation": "Retten Sie die Akte."}


@pytest.fixture
def http(server):
    with httpx.Client(base_url=f"http://{server.rest_address}/v1/models", trust_env=False) as client:
        yield client


def test_the_manuals_curl_line_gets_the_answer_of_the_python_api(server, runs):
    manual = (Path(__file__).parents[2] / "docs/serving.md").read_text().replace("\\\n", "")
    line = re.search(r"^curl .*:predict.*", manual, re.MULTILINE)[0].replace(
        "127.0.0.1:8501", server.rest_address
    )
    outputs = json.loads(subprocess.check_output([*shlex.split(line), "--silent", "--noproxy", "*"]))[
        "outputs"
    ]
    [record] = postedit.load(runs("tagger")).tag([ROW["source"]], [ROW["translation"]])
    assert outputs["words"] == [record["words"]] and outputs["hter"] == [
        pytest.approx(record["hter"], abs=1e-5)
    ]


def test_rows_and_columns_give_the_same_answers(http):
    encoded = ROW | {"source": {"b64": base64.b64encode(ROW["source"].encode()).decode()}}
    rows = http.post("/tagger:predict", json={"instances": [ROW, encoded]}).json()["predictions"]
    columns = http.post("/tagger:predict", json={"inputs": {k: [v, v] for k, v in ROW.items()}}).json()[
        "outputs"
    ]
    assert rows == [{name: values[i] for name, values in columns.items()} for i in (0, 1)]
    assert rows[0]["words"] == rows[1]["words"] and rows[0]["length"] == 5


def test_versions_labels_nan_and_a_lone_output(http):
    row = {"source": "s", "first_count": 1, "second_count": 2}
    for side in ("first", "second"):
        row |= {f"{side}_text": ["a", "b c", "", "", "", ""], f"{side}_worker": [""] * 6}
        row |= {f"{side}_seconds": [float("nan")] * 6, f"{side}_peer_rating": [3] * 6}
    body = json.dumps({"signature_name": "compare", "instances": [row]})
    latest, first, stable = (
        http.post(f"/ranker{path}:predict", content=body).json()["predictions"]
        for path in ("", "/versions/1", "/labels/stable")
    )
    assert first == stable != latest and 0 < first[0] < 1
    assert "not null" in http.post("/ranker:predict", content=body.replace("NaN", "null")).json()["error"]


def test_status_and_metadata(http):
    available = {"version": "1", "state": "AVAILABLE", "status": {"error_code": "OK", "error_message": ""}}
    assert http.get("/ranker/versions/1").json() == {"model_version_status": [available]}
    assert len(http.get("/ranker").json()["model_version_status"]) == 2
    metadata = http.get("/tagger/metadata").json()
    assert metadata["model_spec"] == {"name": "tagger", "signature_name": "", "version": "1"}
    source = metadata["metadata"]["signature_def"]["signature_def"]["serving_default"]["inputs"]["source"]
    assert source["dtype"] == "DT_STRING" and source["tensor_shape"]["dim"][0]["size"] == "-1"


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/other:predict", {"instances": [ROW]}, 404),
        ("/tagger/versions/99999999999999999999:predict", {"instances": [ROW]}, 404),
        ("/tagger:classify", {"instances": [ROW]}, 400),
        ("/tagger:predict", {"instances": [ROW], "signature_name": "other"}, 400),
        ("/tagger:predict", {"instances": [ROW], "inputs": {}}, 400),
        ("/tagger:predict", {"instances": [ROW, {"source": "a"}]}, 400),
        ("/tagger:predict", {"instances": [ROW | {"source": 1}]}, 400),
        ("/tagger:predict", {"instances": [ROW | {"source": "\ud800"}]}, 400),
        ("/tagger:predict", {"instances": [ROW | {"source": {"b64": "/w=="}}]}, 400),
        ("/tagger:predict", {"instances": []}, 400),
        ("/tagger:predict", {"inputs": ROW}, 400),
        ("/tagger:predict", {"inputs": {"source": ["a", ["b"]], "translation": ["a", "b"]}}, 400),
        ("/tagger:predict", "[" * 100_000, 400),
        ("/tagger:predict", "1" * 5_000_000, 429),
    ],
    ids=range(14),
)
def test_a_bad_request_gets_its_status_and_a_message(http, path, body, status):
    answer = http.post(path, content=body if isinstance(body, str) else json.dumps(body))
    assert (answer.status_code, list(answer.json())) == (status, ["error"])


def test_metrics_count_requests_under_tf_servings_names_and_types(http, server, write):
    def lines():
        return http.get(f"http://{server.rest_address}/metrics").text.splitlines()

    def value(sample):
        return sum(float(line.split()[-1]) for line in lines() if line.startswith(f"{sample} "))

    samples = [
        ':tensorflow:serving:request_count{model_name="tagger",status="OK"}',
        ':tensorflow:serving:request_latency_count{API="predict",entrypoint="REST",model_name="tagger"}',
        ':tensorflow:serving:request_latency_count{API="Predict",entrypoint="GRPC",model_name="tagger"}',
    ]
    before = np.array([value(sample) for sample in samples])
    http.post("/tagger:predict", json={"instances": [ROW]})
    with postedit.load(f"grpc://{server.address}/tagger") as tagger:
        tagger.tag(["a"], ["b"])
    assert ([value(sample) for sample in samples] - before).tolist() == [2, 1, 1]
    assert "# TYPE :tensorflow:serving:request_count counter" in lines()
    assert (
        parameters.read_metrics_path(write("a", "prometheus_config { enable: true }"))
        == parameters.METRICS_PATH
    )
    assert parameters.read_metrics_path(write("a", 'prometheus_config { path: "/m" }')) is None


def test_numbers_that_json_lacks_are_spelled_as_tf_serving_does():
    outputs = {"score": np.array([[0.1, np.nan]], np.float32), "text": np.array(["é".encode()], object)}
    [row] = json.loads(rest._spelled(outputs, by_row=True))["predictions"]
    np.testing.assert_equal(np.float32(row["score"]), outputs["score"][0])
    assert row["text"] == "é"
