"""NumPy arrays to and from the protocol's tensors."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from tensorflow.core.framework import tensor_pb2, types_pb2
from tensorflow_serving.apis import predict_pb2

_TYPES = {
    types_pb2.DT_STRING: (np.dtype(object), "string_val"),
    types_pb2.DT_FLOAT: (np.dtype(np.float32), "float_val"),
    types_pb2.DT_INT32: (np.dtype(np.int32), "int_val"),
    types_pb2.DT_INT64: (np.dtype(np.int64), "int64_val"),
}
_CODES = {dtype: code for code, (dtype, _) in _TYPES.items()}


def dtype_of(info: Any) -> np.dtype:
    """Returns that of a signature's input."""
    return _TYPES[info.dtype][0]


def fill(proto: tensor_pb2.TensorProto, array: np.ndarray) -> None:
    """Writes `array` into the typed value field, as TF Serving does."""
    proto.dtype = _CODES[array.dtype]
    for size in array.shape:
        proto.tensor_shape.dim.add(size=size)
    values = array.ravel().tolist()
    if array.dtype.hasobject and values and isinstance(values[0], str):
        values = map(str.encode, values)
    getattr(proto, _TYPES[proto.dtype][1]).extend(values)


def to_array(proto: tensor_pb2.TensorProto, most_bytes: float = math.inf) -> np.ndarray:
    """Raises ValueError for a broken tensor, and for one that would unpack to more than `most_bytes`."""
    if proto.dtype not in _TYPES:
        raise ValueError(f"its dtype {proto.dtype} is not supported")
    dtype, field = _TYPES[proto.dtype]
    shape = [dim.size for dim in proto.tensor_shape.dim]
    if proto.tensor_shape.unknown_rank or len(shape) > 8 or min(shape, default=0) < 0:
        raise ValueError("its shape is not valid")
    if math.prod(max(size, 1) for size in shape) * dtype.itemsize > most_bytes:
        raise ValueError("its shape is too large")
    size = math.prod(shape)
    if content := proto.tensor_content:
        if dtype.hasobject or len(content) != size * dtype.itemsize:
            raise ValueError("its tensor_content does not fit its shape")
        return np.frombuffer(content, dtype).reshape(shape)
    values = np.array(getattr(proto, field), dtype)
    if len(values) > size:
        raise ValueError(f"it has {len(values)} values for {size} cells")
    if len(values) < size:
        # The protocol lets the last value stand for all that follow.
        last: Any = values[-1] if len(values) else b"" if dtype.hasobject else 0
        if dtype.hasobject and len(last) * size > most_bytes:
            raise ValueError("its repeated text is too large")
        values = np.concatenate([values, np.array([last], dtype).repeat(size - len(values))])
    return values.reshape(shape)


def predict_request(signature: str, inputs: Mapping[str, np.ndarray]) -> predict_pb2.PredictRequest:
    request = predict_pb2.PredictRequest()
    request.model_spec.signature_name = signature
    for name, array in inputs.items():
        fill(request.inputs[name], array)
    return request
