"""TF Serving's REST API: predict in both layouts, status, metadata, and the metrics."""

import asyncio
import base64
import functools
import json
from collections.abc import Awaitable
from typing import Any

import grpc
import numpy as np
import orjson
from google.protobuf import json_format
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from tensorflow_serving.apis import model_pb2

from serving.embedded.dispatcher import INVALID, Dispatcher, check_names, converted
from serving.embedded.scheduler import Refusal
from serving.runners import tensors
from serving.runners.local import BadRequest
from serving.runners.runner import Arrays

_STATUS = {grpc.StatusCode.NOT_FOUND: 404, grpc.StatusCode.RESOURCE_EXHAUSTED: 429}
_MODELS = [f"/v1/models/{{name}}{rest}" for rest in ("/versions/{version:int}", "/labels/{label}", "")]


def application(dispatcher: Dispatcher, most_bytes: int, metrics_path: str | None) -> Starlette:
    async def predict(request: Request) -> Response:
        spec, body = _spec(request), await _body(request, most_bytes)
        parsed = await converted(len(body), _parsed, body)
        spec.signature_name = parsed.get("signature_name", "")
        answering = dispatcher.predict(spec, functools.partial(_inputs, parsed), len(body), "REST")
        _, outputs = await _unless_gone(request, answering)
        spelled = await converted(len(body), _spelled, outputs, "instances" in parsed)
        return Response(spelled, media_type="application/json")

    async def status(request: Request) -> Response:
        return JSONResponse(_as_json(dispatcher.status(_spec(request))))

    async def metadata(request: Request) -> Response:
        answerer, signatures = map(_as_json, dispatcher.metadata(_spec(request)))
        return JSONResponse({"model_spec": answerer, "metadata": {"signature_def": signatures}})

    async def metrics(_: Request) -> Response:
        return Response(dispatcher.metrics.as_text(), media_type="text/plain")

    routes = [Route(metrics_path, metrics)] if metrics_path else []
    for path in _MODELS:
        routes += [
            Route(f"{path}:predict", predict, methods=["POST"]),
            Route(f"{path}/metadata", metadata),
            Route(path, status),
        ]
    return Starlette(routes=routes, exception_handlers={Refusal: _error, HTTPException: _error})


def _error(_: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return JSONResponse({"error": str(error)}, _STATUS.get(error.code, 400))
    return JSONResponse({"error": "Malformed request: no such method or path."}, 400)


def _spec(request: Request) -> model_pb2.ModelSpec:
    given = request.path_params
    spec = model_pb2.ModelSpec(name=given["name"], version_label=given.get("label"))
    if "version" in given:
        spec.version.value = min(given["version"], 2**63 - 1)
    return spec


async def _body(request: Request, most_bytes: int) -> bytes:
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > most_bytes:
            raise Refusal(grpc.StatusCode.RESOURCE_EXHAUSTED, f"The request is over {most_bytes} bytes.")
    return bytes(body)


async def _unless_gone(request: Request, work: Awaitable[Any]) -> Any:
    """Once the body has been read, all that can arrive is the news that the caller has gone."""
    working, gone = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    await asyncio.wait([working, gone], return_when=asyncio.FIRST_COMPLETED)
    gone.cancel()
    if working.cancel():
        raise Refusal(grpc.StatusCode.CANCELLED, "The caller has gone.")
    return working.result()


def _parsed(body: bytes) -> dict[str, Any]:
    def decoded(value: dict[str, Any]) -> Any:
        return base64.b64decode(value["b64"], validate=True) if value.keys() == {"b64"} else value

    try:
        parsed = json.loads(body, object_hook=decoded)
    except (ValueError, TypeError, RecursionError) as error:
        raise Refusal(INVALID, f"JSON Parse error: {error}") from error
    if not isinstance(parsed, dict) or ("instances" in parsed) == ("inputs" in parsed):
        raise Refusal(INVALID, 'The request must be an object with either "instances" or "inputs".')
    if not isinstance(name := parsed.get("signature_name", ""), str) or not name.isascii():
        raise Refusal(INVALID, "signature_name must be a name.")
    return parsed


def _inputs(parsed: dict[str, Any], signature: Any) -> Arrays:
    """`instances` has an object for each row, and `inputs` a list for each name."""
    objects = parsed.get("instances", [parsed.get("inputs")])
    if not isinstance(objects, list) or not objects or not all(isinstance(own, dict) for own in objects):
        raise BadRequest(f"Give named inputs: {sorted(signature.inputs)}.")
    for own in objects:
        check_names(own, signature)
    columns = parsed.get("inputs") or {name: [row[name] for row in objects] for name in signature.inputs}
    return {
        name: _array(name, values, tensors.dtype_of(signature.inputs[name]))
        for name, values in columns.items()
    }


def _array(name: str, values: Any, dtype: np.dtype) -> np.ndarray:
    kinds: dict[str, set[type]] = {"O": {str, bytes}, "f": {int, float}, "i": {int}}
    try:
        array = np.array(values, dtype=object)
        flat = array.ravel().tolist()
        if not set(map(type, flat)) <= kinds[dtype.kind]:
            raise ValueError(name)
        if dtype.hasobject:
            flat = [text.encode() if isinstance(text, str) else text for text in flat]
        return np.array(flat, dtype).reshape(array.shape)
    except (ValueError, OverflowError) as error:
        kind = "strings" if dtype.hasobject else f"numbers of type {dtype}"
        raise BadRequest(
            f"Input {name} must hold {kind}, in lists of equal lengths. Write NaN, not null."
        ) from error


def _spelled(outputs: Arrays, by_row: bool) -> bytes:
    """The only output of a signature goes without its name."""
    columns = {name: _for_json(array) for name, array in outputs.items()}
    if len(columns) == 1:
        [answer] = columns.values()
    else:
        answer = (
            [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
            if by_row
            else columns
        )
    whole = {"predictions" if by_row else "outputs": answer}
    return orjson.dumps(whole, bytes.decode, orjson.OPT_SERIALIZE_NUMPY)


def _for_json(array: np.ndarray) -> Any:
    if array.dtype.hasobject:
        return array.tolist()
    if np.isfinite(array).all():
        return np.ascontiguousarray(array)
    # TF Serving writes NaN and Infinity, where orjson would write null.
    return [orjson.Fragment(json.dumps(row)) for row in array.tolist()]


def _as_json(message: Any) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
