"""Runs a SavedModel's pretrained encoder in ONNX Runtime with 8-bit products, and the rest in TensorFlow."""

import concurrent.futures
import json
import math
import os
import threading
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.core.framework import node_def_pb2
from tensorflow.core.protobuf import meta_graph_pb2

from serving import locations

# TensorFlow's name for the function in `Transformer.call`.
_ENCODER_FUNCTION = "__inference_encoder_states_"
# Short windows share a run of about this many pieces, since each run reads all the weights.
_RUN_PIECES = 200


class Int8Encoder:
    """Each run has one core, and windows of one length. So nothing is padded."""

    def __init__(self, export: Path) -> None:
        described = json.loads((export / locations.INT8_DESCRIPTION).read_bytes())
        if zlib.crc32((export / locations.INT8_ENCODER).read_bytes()) != described["crc32"]:
            raise ValueError(f"{locations.INT8_ENCODER} is damaged.")
        if (export / locations.ENCODER_WEIGHTS).stat().st_size != described["file_size"]:
            raise ValueError(f"{locations.ENCODER_WEIGHTS} has the wrong size.")
        self._session = _session_of(export / locations.INT8_ENCODER)
        self._offset, self._width = described["offset"], described["width"]
        self._embeddings = (export / locations.ENCODER_WEIGHTS).open("rb", buffering=0)
        self._reading = threading.Lock()
        threads = int(os.environ.get("TF_NUM_INTRAOP_THREADS", "0")) or os.cpu_count()
        self._pool = concurrent.futures.ThreadPoolExecutor(threads)

    def states(self, ids: tf.Tensor, real: tf.Tensor) -> list[tf.Tensor]:
        """Answers as `Transformer.call` does, by an op that calls this object."""
        found = tf.numpy_function(self._states, [ids, real], [tf.float32] * 2, stateful=False)
        for states in found:
            states.set_shape([None, None, self._width])
        return found

    def close(self) -> None:
        self._pool.shutdown()
        self._embeddings.close()
        self._session = None

    def _states(self, ids: np.ndarray, real: np.ndarray) -> list[np.ndarray]:
        states = np.zeros((2, *ids.shape, self._width), np.float32)
        lengths = real.sum(axis=1)

        def run(rows: np.ndarray) -> None:
            length = lengths[rows[0]]
            pieces = self._embedded(ids[rows, :length].ravel()).reshape(len(rows), length, self._width)
            states[:, rows, :length] = self._session.run(None, {"pieces": pieces})

        list(self._pool.map(run, _runs(lengths)))
        return list(states)

    def _embedded(self, ids: np.ndarray) -> np.ndarray:
        """Reads only these rows. A mapped file would come to count as memory in use."""
        rows = np.empty((len(ids), self._width), "<f2")
        with self._reading:
            for row, piece in zip(rows, ids.tolist(), strict=True):
                self._embeddings.seek(self._offset + piece * row.nbytes)
                self._embeddings.readinto(row)
        return rows.astype(np.float32)


def _runs(lengths: np.ndarray) -> Iterator[np.ndarray]:
    for length in np.unique(lengths)[::-1]:
        rows = np.flatnonzero(lengths == length)
        yield from np.array_split(rows, min(math.ceil(len(rows) * length / _RUN_PIECES), len(rows)))


def _session_of(model: Path) -> Any:
    # Unless this is set before the import, ONNX Runtime reports its use to its makers.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # It would keep a plan of memory for each length of window.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


def load(session: tf.compat.v1.Session, graph: meta_graph_pb2.MetaGraphDef, export: Path) -> Int8Encoder:
    """Loads the `graph` of an export into the default session, with a call of the result for its encoder."""
    encoder = Int8Encoder(export)
    call = encoder.states(tf.zeros([0, 0], tf.int32), tf.zeros([0, 0], tf.bool))[0].op.node_def
    _replace_encoder(graph, call)
    tf.compat.v1.train.import_meta_graph(graph).restore(session, str(export / locations.INT8_OTHER_WEIGHTS))
    for step in graph.signature_def["__saved_model_init_op"].outputs.values():
        session.run(step.name)
    return encoder


def _replace_encoder(graph: meta_graph_pb2.MetaGraphDef, call: node_def_pb2.NodeDef) -> None:
    functions = graph.graph_def.library.function
    encoders = [function for function in functions if function.signature.name.startswith(_ENCODER_FUNCTION)]
    # The encoder's own weights are not loaded, so a graph that was left as it is could not answer.
    if not encoders:
        raise ValueError("its graph has no function for the 8-bit encoder to replace.")
    for function in encoders:
        del function.node_def[:], function.signature.control_output[:]
        function.control_ret.clear()
        inputs = [argument.name for argument in function.signature.input_arg[:2]]
        function.node_def.add(name="int8", op=call.op, input=inputs, attr=call.attr)
        for number, result in enumerate(function.signature.output_arg):
            function.ret[result.name] = f"int8:output:{number}"
