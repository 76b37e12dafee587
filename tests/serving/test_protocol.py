"""A client made of the stock stubs alone."""

import io
import json
import random

import grpc
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from tensorflow_serving.apis import (
    get_model_metadata_pb2,
    get_model_status_pb2,
    model_service_pb2_grpc,
    predict_pb2,
    prediction_service_pb2_grpc,
)

from corpora.tagging.reading import EXAMPLE

Code = grpc.StatusCode


def stub(address):
    return prediction_service_pb2_grpc.PredictionServiceStub(grpc.insecure_channel(address))


def request_for(name, **inputs):
    protos = {key: tf.make_tensor_proto(value) for key, value in inputs.items()}
    return predict_pb2.PredictRequest(model_spec={"name": name}, inputs=protos)


def ranking_request(**changes):
    inputs = {
        "source": ["The file is empty."],
        "count": [3],
        "text": [["die Akte ist leer", "Die Akte ist leer.", "Die Datei ist leer."]],
        "parent": [[-1, 0, 1]],
        "worker": [["", "simulated-01", "simulated-02"]],
        "seconds": [[float("nan"), 9.0, 20.0]],
        "peer_rating": [[2.0, 3.0, float("nan")]],
    }
    return request_for("ranker", **inputs | changes)


def status_of(method, request):
    try:
        method(request, timeout=60)
    except grpc.RpcError as error:
        return error.code()
    return Code.OK


def test_stock_stubs_get_the_answers_of_postedit_tag(address, runs, command):
    table = pd.read_csv(EXAMPLE, sep="\t")
    response = stub(address).Predict(
        request_for("tagger", source=list(table.source), translation=list(table.translation))
    )
    spec, outputs = response.model_spec, {name: tf.make_ndarray(t) for name, t in response.outputs.items()}
    assert (spec.name, spec.signature_name, spec.version.value) == ("tagger", "serving_default", 1)
    records = [
        json.loads(line) for line in command("tag", EXAMPLE, "--model", runs("tagger")).out.splitlines()
    ]
    for row, (record, length) in enumerate(zip(records, outputs["length"], strict=True)):
        assert record["words"] == [word.decode() for word in outputs["words"][row, :length]]
        assert record["tags"] == [("OK", "BAD")[tag] for tag in outputs["tags"][row, :length]]
        assert record["bad_probability"] == pytest.approx(outputs["bad_probability"][row, :length], abs=1e-5)
        assert record["hter"] == pytest.approx(outputs["hter"][row], abs=1e-5)


def test_stock_stubs_get_the_answers_of_postedit_rank(address, runs, command, write):
    rows = [
        "die Akte ist leer,,,2",
        "Die Akte ist leer.,simulated-01,9,3",
        "Die Datei ist leer.,simulated-02,20,",
    ]
    path = write(
        "t.csv",
        "sentence_id,source,text,worker,seconds,peer_rating\n"
        + "".join(f"1,The file is empty.,{r}\n" for r in rows),
    )
    ranked = pd.read_csv(io.StringIO(command("rank", path, "--model", runs("ranker")).out))
    outputs = stub(address).Predict(ranking_request()).outputs
    assert list(outputs["rank"].int_val) == ranked.predicted_rank.tolist()
    assert list(outputs["wins"].int_val) == ranked.wins.tolist()
    assert list(outputs["score"].float_val) == pytest.approx(ranked.predicted_score.tolist(), abs=1e-5)


def test_versions_labels_and_output_filters(address):
    for spec, version in (({}, 2), ({"version": {"value": 1}}, 1), ({"version_label": "stable"}, 1)):
        request = ranking_request()
        request.MergeFrom(predict_pb2.PredictRequest(model_spec=spec, output_filter=["rank"]))
        response = stub(address).Predict(request)
        assert (response.model_spec.version.value, list(response.outputs)) == (version, ["rank"])


def test_metadata_and_status(address):
    request = get_model_metadata_pb2.GetModelMetadataRequest(model_spec={"name": "tagger"})
    assert status_of(stub(address).GetModelMetadata, request) == Code.INVALID_ARGUMENT
    request.metadata_field.append("signature_def")
    signatures = get_model_metadata_pb2.SignatureDefMap()
    assert stub(address).GetModelMetadata(request).metadata["signature_def"].Unpack(signatures)
    assert set(signatures.signature_def["tokenized"].inputs) == {"source", "translation"}
    status = model_service_pb2_grpc.ModelServiceStub(grpc.insecure_channel(address)).GetModelStatus
    versions = status(
        get_model_status_pb2.GetModelStatusRequest(model_spec={"name": "ranker"})
    ).model_version_status
    assert {v.version: v.State.Name(v.state) for v in versions} == {1: "AVAILABLE", 2: "AVAILABLE"}
    for spec in ({"name": "other"}, {"name": "ranker", "version": {"value": 3}}):
        assert (
            status_of(status, get_model_status_pb2.GetModelStatusRequest(model_spec=spec)) == Code.NOT_FOUND
        )


def replace(request, name, value):
    request.inputs[name].CopyFrom(tf.make_tensor_proto(value))


def reshape(request, name, *shape):
    request.inputs[name].tensor_shape.Clear()
    for size in shape:
        request.inputs[name].tensor_shape.dim.add(size=size)


def any_input(request, rng):
    return rng.choice(sorted(request.inputs))


def zeros(request, name, shape):
    dtype = tf.as_dtype(request.inputs[name].dtype)
    replace(request, name, np.full(shape, b"" if dtype == tf.string else 0, dtype.as_numpy_dtype))


# Each spoils a good request `r`, at random by `g`.
FAULTS = {
    "no spec": (Code.INVALID_ARGUMENT, lambda r, g: r.ClearField("model_spec")),
    "label": (Code.INVALID_ARGUMENT, lambda r, g: setattr(r.model_spec, "version_label", str(g.random()))),
    "model": (Code.NOT_FOUND, lambda r, g: setattr(r.model_spec, "name", "é" * g.randint(1, 200))),
    "version": (Code.NOT_FOUND, lambda r, g: setattr(r.model_spec.version, "value", g.randint(3, 2**62))),
    "signature": (
        Code.FAILED_PRECONDITION,
        lambda r, g: setattr(r.model_spec, "signature_name", str(g.random())),
    ),
    "missing input": (Code.INVALID_ARGUMENT, lambda r, g: r.inputs.pop(any_input(r, g))),
    "extra input": (Code.INVALID_ARGUMENT, lambda r, g: replace(r, str(g.random()), [1])),
    "dtype": (Code.INVALID_ARGUMENT, lambda r, g: replace(r, any_input(r, g), [g.choice([True, 2**40, 1j])])),
    "filter": (Code.INVALID_ARGUMENT, lambda r, g: r.output_filter.append(str(g.random()))),
    "content": (
        Code.INVALID_ARGUMENT,
        lambda r, g: setattr(r.inputs[any_input(r, g)], "tensor_content", b"\xff" * g.choice([1, 5, 77])),
    ),
    "negative shape": (Code.INVALID_ARGUMENT, lambda r, g: reshape(r, any_input(r, g), -g.randint(1, 9))),
    "uneven batch": (Code.INVALID_ARGUMENT, lambda r, g: zeros(r, "source", [g.choice([0, 2, 3, 50])])),
    "rank": (Code.INVALID_ARGUMENT, lambda r, g: zeros(r, any_input(r, g), [1] * g.choice([0, 3, 4]))),
    "not text": (Code.INVALID_ARGUMENT, lambda r, g: replace(r, "source", [g.randbytes(5) + b"\xff"])),
}
RANKER_FAULTS = {
    "width": (
        Code.INVALID_ARGUMENT,
        lambda r, g: zeros(r, g.choice(["text", "worker", "seconds"]), [1, g.choice([0, 2, 9])]),
    ),
    "count": (
        Code.INVALID_ARGUMENT,
        lambda r, g: replace(r, "count", [g.choice([-1, 1]) * g.randint(4, 2**31 - 1)]),
    ),
    "parent": (
        Code.INVALID_ARGUMENT,
        lambda r, g: replace(r, "parent", [[-1, 0, g.choice([-1, 1]) * g.randint(3, 2**31 - 1)]]),
    ),
    "cycle": (Code.INVALID_ARGUMENT, lambda r, g: replace(r, "parent", [[g.randrange(3) for _ in range(3)]])),
}


def test_ten_thousand_bad_requests_each_get_their_status(address):
    rng, predict = random.Random(0), stub(address).Predict
    good = [request_for("tagger", source=["a"], translation=["b"]), ranking_request()]
    faults = [list(FAULTS.items()), list((FAULTS | RANKER_FAULTS).items())]
    for number in range(10_000):
        name, (code, spoil) = rng.choice(faults[number % 2])
        request = predict_pb2.PredictRequest()
        request.CopyFrom(good[number % 2])
        spoil(request, rng)
        assert status_of(predict, request) == code, name
    assert [status_of(predict, request) for request in good] == [Code.OK, Code.OK]


def test_the_embedded_server_bounds_what_a_request_may_cost(embedded):
    predict = stub(embedded).Predict
    assert (
        status_of(predict, request_for("tagger", source=["a" * 5_000_000], translation=["b"]))
        == Code.RESOURCE_EXHAUSTED
    )
    for shape in ([2**40], [2**62, 0, 2**62], [100_000]):
        request = request_for("tagger", source=["a" * 1000], translation=["b"])
        reshape(request, "source", *shape)
        assert status_of(predict, request) == Code.INVALID_ARGUMENT
    assert status_of(predict, request_for("x" * 100_000)) == Code.NOT_FOUND
