"""Calls a model over gRPC, on the embedded server or on stock TF Serving."""

import json
import threading
import urllib.parse
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import grpc
import numpy as np
from tensorflow_serving.apis import get_model_metadata_pb2, model_pb2, prediction_service_pb2_grpc

from configs.errors import UserError, suggestion
from configs.limits import MAX_BATCH_ROWS
from serving.runners import tensors
from serving.runners.runner import Arrays, Predict, Runner

# gRPC tries five times at the most. With these pauses that takes about eight seconds.
RETRY_POLICY = {
    "maxAttempts": 5,
    "initialBackoff": "0.3s",
    "maxBackoff": "5s",
    "backoffMultiplier": 2.5,
    "retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"],
}
_OPTIONS = {"version": "", "label": "", "timeout": "60", "ca": "", "batch": str(MAX_BATCH_ROWS)}
_CHANNEL = [
    # A request can be sent again only while it is in this buffer.
    ("grpc.per_rpc_retry_buffer_size", 1 << 25),
    ("grpc.max_receive_message_length", -1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
]
_MENDS = {
    grpc.StatusCode.UNAVAILABLE: "Check that the server is running, and its host and port.",
    grpc.StatusCode.NOT_FOUND: "Check the model's name and version.",
    grpc.StatusCode.DEADLINE_EXCEEDED: "Add ?timeout=SECONDS to the address to wait longer.",
}


class RemoteModel(Runner):
    """`url` is `grpc://HOST:PORT/NAME`, or `grpcs://` for TLS, and then any of `_OPTIONS` as a query."""

    def __init__(self, url: str) -> None:
        self.name = url
        try:
            parts = urllib.parse.urlsplit(url)
            given = dict(urllib.parse.parse_qsl(parts.query))
            options = _OPTIONS | given
            self._timeout, self.most_rows = float(options["timeout"]), int(options["batch"])
            self._spec = model_pb2.ModelSpec(name=urllib.parse.unquote(parts.path.strip("/")))
            if options["version"]:
                self._spec.version.value = int(options["version"])
            elif options["label"]:
                self._spec.version_label = options["label"]
            if not (
                parts.hostname
                and parts.port
                and self._spec.name
                and 0 < self._timeout < 1e6
                and self.most_rows > 0
            ):
                raise ValueError(url)
        except ValueError:
            raise UserError(
                f"{url}: write it as grpc://HOST:PORT/NAME, with numbers for any version, timeout or batch."
            ) from None
        if unknown := sorted(given.keys() - _OPTIONS.keys()):
            raise UserError(f"{url}: unknown option {unknown[0]!r}. {suggestion(unknown[0], _OPTIONS)}")
        retries = json.dumps({"methodConfig": [{"name": [{}], "retryPolicy": RETRY_POLICY}]})
        channel = [*_CHANNEL, ("grpc.service_config", retries)]
        if parts.scheme == "grpcs":
            roots = Path(options["ca"]).read_bytes() if options["ca"] else None
            self._channel = grpc.secure_channel(parts.netloc, grpc.ssl_channel_credentials(roots), channel)
        elif options["ca"]:
            raise UserError(f"{url}: ca is for TLS, and grpc:// sends plain text. Write grpcs://.")
        else:
            self._channel = grpc.insecure_channel(parts.netloc, channel)
        self._stub = prediction_service_pb2_grpc.PredictionServiceStub(self._channel)
        request = get_model_metadata_pb2.GetModelMetadataRequest(
            model_spec=self._spec, metadata_field=["signature_def"]
        )
        signatures = get_model_metadata_pb2.SignatureDefMap()
        metadata = self._call(self._stub.GetModelMetadata, request)
        metadata.metadata["signature_def"].Unpack(signatures)
        self.signatures, self._version = signatures.signature_def, metadata.model_spec.version.value

    def pinned_url(self) -> str:
        """Returns the address of the version that answered when this was opened."""
        parts = urllib.parse.urlsplit(self.name)
        options = dict(urllib.parse.parse_qsl(parts.query)) | {"version": str(self._version)}
        options.pop("label", None)
        return parts._replace(query=urllib.parse.urlencode(options)).geturl()

    def predict(self, signature: str, inputs: Mapping[str, np.ndarray]) -> Arrays:
        return self._predict(self._spec, signature, inputs)[0]

    def job(self) -> Predict:
        """The first answer names its version, and every later request asks for that one."""
        pinned, turn = model_pb2.ModelSpec(), threading.Lock()

        def predict(signature: str, inputs: Mapping[str, np.ndarray]) -> Arrays:
            with turn:
                if not pinned.name:
                    outputs, version = self._predict(self._spec, signature, inputs)
                    pinned.name, pinned.version.value = self._spec.name, version
                    return outputs
                # A server that batches without padding fails requests of different widths together.
                if any(array.ndim > 1 for array in inputs.values()):
                    return self._predict(pinned, signature, inputs)[0]
            return self._predict(pinned, signature, inputs)[0]

        return predict

    def close(self) -> None:
        self._channel.close()

    def _predict(
        self, spec: model_pb2.ModelSpec, signature: str, inputs: Mapping[str, np.ndarray]
    ) -> tuple[Arrays, int]:
        request = tensors.predict_request(signature, inputs)
        request.model_spec.MergeFrom(spec)
        response = self._call(self._stub.Predict, request)
        outputs = {name: tensors.to_array(proto) for name, proto in response.outputs.items()}
        return outputs, response.model_spec.version.value

    def _call(self, method: Callable[..., Any], request: Any) -> Any:
        try:
            return method(request, timeout=self._timeout)
        except grpc.RpcError as error:
            version = request.model_spec.version.value
            if error.code() == grpc.StatusCode.NOT_FOUND and version != self._spec.version.value:
                raise UserError(
                    f"{self.name}: version {version} was replaced during this job, and one job never mixes "
                    "two models. Run it again."
                ) from error
            details = " ".join((error.details() or "").split()).rstrip(".")
            message = f"{self.name}: {error.code().name}: {details}. {_MENDS.get(error.code(), '')}"
            raise UserError(message.strip()) from error
