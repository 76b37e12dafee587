"""TF Serving's gRPC methods."""

import functools
from typing import Any

import grpc
from tensorflow_serving.apis import (
    get_model_metadata_pb2,
    model_pb2,
    model_service_pb2_grpc,
    predict_pb2,
    prediction_service_pb2_grpc,
)

from serving.embedded.dispatcher import INVALID, Dispatcher, check_names, converted
from serving.embedded.scheduler import Refusal
from serving.runners import tensors
from serving.runners.local import BadRequest
from serving.runners.runner import Arrays


def _with_status(method: Any) -> Any:
    @functools.wraps(method)
    async def answer(self: Any, request: Any, context: grpc.aio.ServicerContext) -> Any:
        try:
            return await method(self, request)
        except Refusal as refusal:
            await context.abort(refusal.code, str(refusal))

    return answer


class Services(
    prediction_service_pb2_grpc.PredictionServiceServicer, model_service_pb2_grpc.ModelServiceServicer
):
    """No tensor may unpack to more than `most_bytes`."""

    def __init__(self, dispatcher: Dispatcher, most_bytes: int) -> None:
        self._dispatcher, self._most_bytes = dispatcher, most_bytes

    def add_to(self, server: grpc.aio.Server) -> None:
        prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(self, server)
        model_service_pb2_grpc.add_ModelServiceServicer_to_server(self, server)

    @_with_status
    async def Predict(self, request: predict_pb2.PredictRequest) -> predict_pb2.PredictResponse:
        size, read = request.ByteSize(), functools.partial(self._inputs, request)
        answer = await self._dispatcher.predict(
            request.model_spec, read, size, "GRPC", list(request.output_filter)
        )
        return await converted(size, _response, *answer)

    @_with_status
    async def GetModelMetadata(self, request: Any) -> get_model_metadata_pb2.GetModelMetadataResponse:
        if set(request.metadata_field) != {"signature_def"}:
            raise Refusal(INVALID, 'metadata_field must be ["signature_def"].')
        answerer, signatures = self._dispatcher.metadata(request.model_spec)
        response = get_model_metadata_pb2.GetModelMetadataResponse(model_spec=answerer)
        response.metadata["signature_def"].Pack(signatures)
        return response

    @_with_status
    async def GetModelStatus(self, request: Any) -> Any:
        return self._dispatcher.status(request.model_spec)

    def _inputs(self, request: predict_pb2.PredictRequest, signature: Any) -> Arrays:
        check_names(request.inputs, signature)
        inputs = {}
        for name, proto in request.inputs.items():
            if proto.dtype != signature.inputs[name].dtype:
                raise BadRequest(f"Input {name} has the wrong dtype; GetModelMetadata gives the right one.")
            try:
                inputs[name] = tensors.to_array(proto, self._most_bytes)
            except ValueError as error:
                raise BadRequest(f"Input {name} is broken: {error}.") from error
        return inputs


def _response(answerer: model_pb2.ModelSpec, outputs: Arrays) -> predict_pb2.PredictResponse:
    response = predict_pb2.PredictResponse(model_spec=answerer)
    for name, array in outputs.items():
        tensors.fill(response.outputs[name], array)
    return response
