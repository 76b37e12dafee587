"""Runs a SavedModel in this process, through the session loader that TF Serving uses."""

import contextlib
import re
import threading
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.python.util import deprecation
from tensorflow_serving.apis import predict_pb2, prediction_log_pb2

from configs.errors import UserError, first_line
from corpora import trained_on
from serving import locations
from serving.runners import graphs, int8, tensors
from serving.runners.runner import DEFAULT_SIGNATURE, Runner


class BadRequest(UserError):
    """The graph's own checks refused the inputs."""


class LocalModel(Runner):
    """`in_int8` overrules the user's choice of encoder. With False, it answers as TF Serving would."""

    def __init__(self, path: Path, in_int8: bool | None = None) -> None:
        self.name, self._path = str(path), path
        locations.check_card(path)
        self._prepared: set[str] = set()
        self._preparing = threading.Lock()
        self._session = tf.compat.v1.Session(graph=tf.Graph())
        self._encoder: int8.Int8Encoder | None = None
        try:
            meta_graph = graphs.meta_graph(path)
            graphs.register_ops(meta_graph)
            with self._session.graph.as_default(), deprecation.silence():
                if locations.runs_in_int8(path) if in_int8 is None else in_int8:
                    self._encoder = int8.load(self._session, meta_graph, path)
                else:
                    tf.compat.v1.saved_model.load(self._session, ["serve"], str(path))
        except Exception as error:  # A damaged folder fails with whatever its first broken part raises.
            self.close()
            raise UserError(
                f"{path}: cannot be loaded: {first_line(error)} Export or copy it again."
            ) from error
        # Copied, because a part of a message keeps all of the graph's definition alive.
        self.signatures = {
            name: type(s).FromString(s.SerializeToString()) for name, s in meta_graph.signature_def.items()
        }

    def predict(
        self, signature: str, inputs: Mapping[str, np.ndarray], outputs: Collection[str] = ()
    ) -> dict[str, np.ndarray]:
        """Returns the named `outputs`, or all of them."""
        definition = self.signatures[signature]
        fetches = {name: definition.outputs[name].name for name in outputs or definition.outputs}
        # The session prepares the graph on a signature's first run, and callers who came at once would each
        # do all of that work.
        turn = contextlib.nullcontext() if signature in self._prepared else self._preparing
        try:
            with turn:
                answer = self._session.run(
                    fetches, {definition.inputs[name].name: a for name, a in inputs.items()}
                )
        except (tf.errors.InvalidArgumentError, ValueError) as error:
            failed = re.search(r"assertion failed: \[(.*?)\]", str(error))
            raise BadRequest(failed[1] if failed else first_line(error)) from error
        self._prepared.add(signature)
        return answer

    def warm_up(self) -> None:
        for request in warm_up_requests(self._path):
            inputs = {name: tensors.to_array(proto) for name, proto in request.inputs.items()}
            self.predict(request.model_spec.signature_name or DEFAULT_SIGNATURE, inputs)

    def rows_trained_on(self) -> np.ndarray:
        return trained_on.read(self._path / locations.TRAINED_ON)

    def close(self) -> None:
        self._session.close()
        if self._encoder:
            self._encoder.close()


def warm_up_requests(path: Path) -> Iterator[predict_pb2.PredictRequest]:
    if (path / locations.WARM_UP).exists():
        for record in records(path / locations.WARM_UP):
            yield prediction_log_pb2.PredictionLog.FromString(record).predict_log.request


def records(path: Path) -> list[bytes]:
    """Reads a TFRecord file without starting TensorFlow's eager runtime."""
    with deprecation.silence():
        return list(tf.compat.v1.io.tf_record_iterator(str(path)))
