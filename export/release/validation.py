"""Decides whether an export may be served."""

import contextlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import tensorflow as tf
from google.protobuf.message import DecodeError
from tensorflow.core.protobuf import meta_graph_pb2
from tensorflow_serving.apis import predict_pb2

from configs.errors import UserError, first_line
from export.signatures import LiveModel
from serving import locations
from serving.runners import graphs, tensors
from serving.runners.local import LocalModel, records, warm_up_requests

TOLERANCE = 1e-5
# Ops that the Python package has and stock TF Serving on a CPU has not. Those of other packages are
# caught by the replay, whose process loads no library of ops but TF Text's.
_UNSERVABLE = {
    r"(Eager)?PyFunc(Stateless)?": "calls Python",
    r"_?Xla.*": "needs XLA",
    r"Cudnn.*": "needs cuDNN",
    r".*TPU.*|.*TRT.*|Nccl.*|DTensor.*|AudioMicrofrontend|.*>.*": "is not linked into it",
}

Signatures = Mapping[str, meta_graph_pb2.SignatureDef]


class Refused(Exception):
    """The model must not be served; the message says why."""


def validate(path: Path, live: LiveModel) -> Signatures:
    """Checks a SavedModel against the Keras model that it came from, and returns its signatures."""
    graph = _meta_graph(path)
    if reasons := sorted(set(_unservable(graph))):
        raise Refused(f"stock TF Serving cannot run it: {'; '.join(reasons)}.")
    answers = _replayed(path, graphs.op_libraries(graph))
    requests = list(warm_up_requests(path))
    if untried := live.functions.keys() - {request.model_spec.signature_name for request in requests}:
        raise Refused(f"no warm-up request tries its signature {min(untried)}.")
    for request, answer in zip(requests, answers, strict=True):
        signature = request.model_spec.signature_name
        expected = live.predict(signature, {name: tensors.to_array(t) for name, t in request.inputs.items()})
        for name, array in expected.items():
            if name not in answer.outputs or not _same(tensors.to_array(answer.outputs[name]), array):
                raise Refused(
                    f"output {name} of {signature} is not finite, or differs from that of model.keras."
                )
    check_int8(path)
    return graph.signature_def


def check_int8(path: Path) -> None:
    if (path / locations.INT8_ENCODER).exists():
        try:
            with contextlib.closing(LocalModel(path, in_int8=True)) as model:
                model.warm_up()
        except UserError as error:
            raise Refused(f"its 8-bit encoder cannot be run: {error}") from error


def check_compatible(new: Signatures, current: Signatures) -> None:
    """A client of the current version must keep working. New signatures and new outputs are fine."""
    for name, old in current.items():
        if name.startswith("__"):
            continue
        if name not in new:
            raise Refused(f"it lacks the signature {name}, which clients of the current version may call.")
        broken = set(new[name].inputs) ^ set(old.inputs) | set(old.outputs) - set(new[name].outputs)
        broken = broken or {key for key, info in old.inputs.items() if not _fits(info, new[name].inputs[key])}
        broken = broken or {
            key for key, info in old.outputs.items() if not _fits(new[name].outputs[key], info)
        }
        if broken:
            raise Refused(
                f"it changes {', '.join(sorted(broken))} in {name}, which would break current clients."
            )


def _fits(given: meta_graph_pb2.TensorInfo, accepted: meta_graph_pb2.TensorInfo) -> bool:
    shapes = tf.TensorShape(given.tensor_shape), tf.TensorShape(accepted.tensor_shape)
    return bool(given.dtype == accepted.dtype and shapes[0].is_subtype_of(shapes[1]))


def _meta_graph(path: Path) -> meta_graph_pb2.MetaGraphDef:
    try:
        return graphs.meta_graph(path)
    except (OSError, DecodeError, IndexError) as error:
        raise Refused("its saved_model.pb is missing or damaged.") from error


def _unservable(graph: meta_graph_pb2.MetaGraphDef) -> Iterator[str]:
    functions = graph.graph_def.library.function
    nodes = list(graphs.nodes(graph))
    for op in {node.op for node in nodes}:
        yield from (f"{op} {reason}" for pattern, reason in _UNSERVABLE.items() if re.fullmatch(pattern, op))
    if any(
        "_XlaMustCompile" in part.attr and part.attr["_XlaMustCompile"].b for part in (*nodes, *functions)
    ):
        yield "jit_compile=True needs XLA"


def _replayed(path: Path, libraries: list[str]) -> list[predict_pb2.PredictResponse]:
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "answers")
        _replay_apart(str(path), str(answers), *libraries)
        return list(map(predict_pb2.PredictResponse.FromString, records(answers)))


def _replay_apart(*arguments: str) -> None:
    command = [sys.executable, "-P", str(Path(__file__).with_name("replay.py")), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        reason = first_line(done.stdout or f"the process ended with status {done.returncode}")
        raise Refused(f"a fresh process cannot load it and replay its warm-up requests: {reason}")


def _same(got: np.ndarray, expected: np.ndarray) -> bool:
    if got.shape == expected.shape and expected.dtype == np.float32:
        return bool(np.isfinite(got).all() and np.allclose(got, expected, rtol=0, atol=TOLERANCE))
    return bool(np.array_equal(got, expected))
