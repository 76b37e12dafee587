"""The gRPC methods of the embedded server, with TF Serving's status codes."""

from collections.abc import Mapping
from typing import Any

import grpc
import numpy as np
from tensorflow.core.protobuf import meta_graph_pb2
from tensorflow_serving.apis import (
    get_model_metadata_pb2,
    get_model_status_pb2,
    model_pb2,
    model_service_pb2_grpc,
    predict_pb2,
    prediction_service_pb2_grpc,
    status_pb2,
)

from serving.embedded.watcher import Watcher
from serving.runners import tensors
from serving.runners.local import DEFAULT_SIGNATURE, BadRequest, LocalModel

INVALID = grpc.StatusCode.INVALID_ARGUMENT
NOT_FOUND = grpc.StatusCode.NOT_FOUND


class Services(
    prediction_service_pb2_grpc.PredictionServiceServicer, model_service_pb2_grpc.ModelServiceServicer
):
    """Serves the models of `watchers`, by name. No tensor may unpack to more than `most_bytes`."""

    def __init__(self, watchers: Mapping[str, Watcher], most_bytes: int) -> None:
        self._watchers, self._most_bytes = watchers, most_bytes

    def add_to(self, server: grpc.Server) -> None:
        prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(self, server)
        model_service_pb2_grpc.add_ModelServiceServicer_to_server(self, server)

    def Predict(self, request: predict_pb2.PredictRequest, context: Any) -> predict_pb2.PredictResponse:
        response = predict_pb2.PredictResponse()
        model = self._model(request.model_spec, response.model_spec, context)
        name = response.model_spec.signature_name = request.model_spec.signature_name or DEFAULT_SIGNATURE
        if name not in model.signatures or name.startswith("__"):
            context.abort(
                grpc.StatusCode.FAILED_PRECONDITION, f"Serving signature key {name[:100]!r} not found."
            )
        signature, chosen = model.signatures[name], list(request.output_filter)
        if len(set(chosen)) < len(chosen) or not set(chosen) <= set(signature.outputs):
            context.abort(INVALID, f"output_filter may name each of {sorted(signature.outputs)} once.")
        try:
            outputs = model.predict(name, self._inputs(request, signature), chosen)
        except BadRequest as error:
            context.abort(INVALID, str(error))
        for key, array in outputs.items():
            tensors.fill(response.outputs[key], array)
        return response

    def GetModelMetadata(self, request: Any, context: Any) -> get_model_metadata_pb2.GetModelMetadataResponse:
        if set(request.metadata_field) != {"signature_def"}:
            context.abort(INVALID, 'metadata_field must be ["signature_def"].')
        response = get_model_metadata_pb2.GetModelMetadataResponse()
        model = self._model(request.model_spec, response.model_spec, context)
        response.metadata["signature_def"].Pack(
            get_model_metadata_pb2.SignatureDefMap(signature_def=model.signatures)
        )
        return response

    def GetModelStatus(self, request: Any, context: Any) -> get_model_status_pb2.GetModelStatusResponse:
        spec = request.model_spec
        statuses = self._watcher(spec, context).statuses
        chosen = [spec.version.value] if spec.HasField("version") else sorted(statuses, reverse=True)
        if not chosen or chosen[0] not in statuses:
            context.abort(NOT_FOUND, f"Could not find that version of model {spec.name}.")
        response = get_model_status_pb2.GetModelStatusResponse()
        for version in chosen:
            state, error = statuses[version]
            status = status_pb2.StatusProto(error_code="UNKNOWN" if error else "OK", error_message=error)
            response.model_version_status.add(version=version, state=state, status=status)
        return response

    def _watcher(self, spec: model_pb2.ModelSpec, context: Any) -> Watcher:
        if not spec.name:
            context.abort(INVALID, "Missing ModelSpec name.")
        if spec.name not in self._watchers:
            context.abort(NOT_FOUND, f"Servable not found for request: no model {spec.name[:100]!r}.")
        return self._watchers[spec.name]

    def _model(self, spec: model_pb2.ModelSpec, answer: model_pb2.ModelSpec, context: Any) -> LocalModel:
        """Returns the model that `spec` asks for, and names it in `answer`."""
        watcher = self._watcher(spec, context)
        loaded, labels = watcher.loaded, watcher.config.version_labels
        if spec.HasField("version_label"):
            if spec.version_label not in labels:
                context.abort(INVALID, f"Unrecognized servable version label: {spec.version_label[:100]!r}.")
            version = labels[spec.version_label]
        else:
            version = spec.version.value if spec.HasField("version") else max(loaded, default=-1)
        if version not in loaded:
            context.abort(
                NOT_FOUND, f"Servable not found for request: {spec.name} has versions {sorted(loaded)}."
            )
        answer.name, answer.version.value = spec.name, version
        return loaded[version]

    def _inputs(
        self, request: predict_pb2.PredictRequest, signature: meta_graph_pb2.SignatureDef
    ) -> dict[str, np.ndarray]:
        if set(request.inputs) != set(signature.inputs):
            raise BadRequest(f"The inputs must be exactly {sorted(signature.inputs)}.")
        inputs = {}
        for name, proto in request.inputs.items():
            if proto.dtype != signature.inputs[name].dtype:
                raise BadRequest(f"Input {name} has the wrong dtype; GetModelMetadata gives the right one.")
            try:
                inputs[name] = tensors.to_array(proto, self._most_bytes)
            except ValueError as error:
                raise BadRequest(f"Input {name} is broken: {error}.") from error
        return inputs
