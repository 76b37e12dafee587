"""Calls a model over gRPC, on the embedded server or on stock TF Serving."""

import time
import urllib.parse
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import grpc
import numpy as np
from tensorflow_serving.apis import get_model_metadata_pb2, model_pb2, prediction_service_pb2_grpc

from configs.errors import UserError, suggestion
from serving.runners import tensors
from serving.runners.local import DEFAULT_SIGNATURE, kind_of

# Seconds to wait before each new try of a call that was UNAVAILABLE.
RETRY_PAUSES = (0.1, 0.2, 0.4, 0.8, 1.5, 2.0)
_OPTIONS = {"version": "", "label": "", "timeout": "60", "ca": ""}
_CHANNEL = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
]
_MENDS = {
    grpc.StatusCode.UNAVAILABLE: "Check that the server is running, and its host and port.",
    grpc.StatusCode.NOT_FOUND: "Check the model's name and version.",
    grpc.StatusCode.DEADLINE_EXCEEDED: "Add ?timeout=SECONDS to the address to wait longer.",
}


class RemoteModel:
    """`url` is `grpc://HOST:PORT/NAME`, or `grpcs://` for TLS, and then any of `_OPTIONS` as a query."""

    def __init__(self, url: str) -> None:
        self.name = url
        try:
            parts = urllib.parse.urlsplit(url)
            given = dict(urllib.parse.parse_qsl(parts.query))
            options = _OPTIONS | given
            self._timeout = float(options["timeout"])
            self._spec = model_pb2.ModelSpec(name=urllib.parse.unquote(parts.path.strip("/")))
            if options["version"]:
                self._spec.version.value = int(options["version"])
            elif options["label"]:
                self._spec.version_label = options["label"]
            if not (parts.hostname and parts.port and self._spec.name and 0 < self._timeout < 1e6):
                raise ValueError(url)
        except ValueError:
            raise UserError(
                f"{url}: write it as grpc://HOST:PORT/NAME, with numbers for any version or timeout."
            ) from None
        if unknown := sorted(given.keys() - _OPTIONS.keys()):
            raise UserError(f"{url}: unknown option {unknown[0]!r}. {suggestion(unknown[0], _OPTIONS)}")
        if parts.scheme == "grpcs":
            roots = Path(options["ca"]).read_bytes() if options["ca"] else None
            self._channel = grpc.secure_channel(parts.netloc, grpc.ssl_channel_credentials(roots), _CHANNEL)
        elif options["ca"]:
            raise UserError(f"{url}: ca is for TLS, and grpc:// sends plain text. Write grpcs://.")
        else:
            self._channel = grpc.insecure_channel(parts.netloc, _CHANNEL)
        self._stub = prediction_service_pb2_grpc.PredictionServiceStub(self._channel)
        request = get_model_metadata_pb2.GetModelMetadataRequest(
            model_spec=self._spec, metadata_field=["signature_def"]
        )
        signatures = get_model_metadata_pb2.SignatureDefMap()
        self._call(self._stub.GetModelMetadata, request).metadata["signature_def"].Unpack(signatures)
        self.kind = kind_of(signatures.signature_def, url)
        self.tags_source = "source_tags" in signatures.signature_def[DEFAULT_SIGNATURE].outputs

    def predict(self, signature: str, inputs: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        request = tensors.predict_request(signature, inputs)
        request.model_spec.MergeFrom(self._spec)
        response = self._call(self._stub.Predict, request)
        return {name: tensors.to_array(proto) for name, proto in response.outputs.items()}

    def close(self) -> None:
        self._channel.close()

    def _call(self, method: Callable[..., Any], request: Any) -> Any:
        pauses = iter(RETRY_PAUSES)
        while True:
            try:
                return method(request, timeout=self._timeout)
            except grpc.RpcError as error:
                if error.code() != grpc.StatusCode.UNAVAILABLE or (pause := next(pauses, None)) is None:
                    details = " ".join((error.details() or "").split()).rstrip(".")
                    message = f"{self.name}: {error.code().name}: {details}. {_MENDS.get(error.code(), '')}"
                    raise UserError(message.strip()) from error
                time.sleep(pause)
