"""Converts an export's encoder for ONNX Runtime, with 8-bit products. serving/runners/int8.py runs it."""

import json
import logging
import mmap
import zlib
from collections.abc import Iterator
from pathlib import Path

import keras
import numpy as np
import onnx
import tensorflow as tf
import tf2onnx
from onnx import helper, numpy_helper

from models.pretrained_tagger.transformer import Transformer
from serving import locations

_OPSET = 17
# Processors without VNNI add the products of two neighbouring rows of a kernel in 16 bits, with inputs up to
# 255. So that such a sum cannot overflow, neither can two neighbouring weights add up to more than this.
_LARGEST_PAIR = 128
# So many rows tell the embeddings from anything else in the file of weights.
_TELLING_ROWS = 1024


def write_int8(transformer: Transformer, export: Path) -> None:
    """Adds the converted encoder to a SavedModel, and a checkpoint of everything else."""
    (export / locations.INT8_ENCODER).parent.mkdir()
    model, weights = _converted(transformer)
    _quantise(model.graph, weights)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    stored = model.SerializeToString()
    (export / locations.INT8_ENCODER).write_bytes(stored)
    described = _place_of_embeddings(transformer, export) | {"crc32": zlib.crc32(stored)}
    (export / locations.INT8_DESCRIPTION).write_text(json.dumps(described) + "\n", encoding="utf-8")
    _write_other_weights(export)


def _converted(transformer: Transformer) -> tuple[onnx.ModelProto, dict[str, keras.Variable]]:
    """Returns a graph for one window, and the weights that it takes as inputs.

    The converter would make dozens of copies of weights that were constants.
    """
    weights = {
        f"weight_{number}": weight
        for number, weight in enumerate(transformer.non_trainable_weights)
        if weight is not transformer.embeddings
    }

    @tf.function(autograph=False)
    def read(pieces: tf.Tensor, *values: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        with keras.StatelessScope(list(zip(weights.values(), values, strict=True))):
            return transformer.read(pieces, tf.ones(tf.shape(pieces)[:2], tf.bool), tf.float32)

    specs = [
        tf.TensorSpec([1, None, transformer.shape.width], name="pieces"),
        *(tf.TensorSpec(weight.shape, name=name) for name, weight in weights.items()),
    ]
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    return tf2onnx.convert.from_function(read, specs, opset=_OPSET)[0], weights


def _quantise(graph: onnx.GraphProto, weights: dict[str, keras.Variable]) -> None:
    """Puts the weights into the graph, the dense layers' kernels in 8 bits."""
    constants = {"tiny": np.array(1e-12, np.float32)}
    nodes, left = [], dict(weights)
    for node in graph.node:
        if node.op_type == "MatMul" and (kernel := node.input[1]) in weights:
            constants[kernel], constants[f"{kernel}/scales"] = in_8_bits(left.pop(kernel).numpy())
            nodes += _product(node.input[0], kernel, node.output[0])
        else:
            nodes.append(node)
    constants |= {name: weight.numpy() for name, weight in left.items()}
    del graph.node[:], graph.input[1:]
    graph.node.extend(nodes)
    graph.initializer.extend(numpy_helper.from_array(values, name) for name, values in constants.items())


def in_8_bits(kernel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns whole numbers like `kernel` [even, N], and the scale of each column."""
    largest = np.maximum(np.abs(kernel).max(axis=0), np.abs(kernel[::2] + kernel[1::2]).max(axis=0))
    # Rounding may add a half to each of a pair.
    scales = np.maximum(largest, 1e-12) / np.float32(_LARGEST_PAIR - 1)
    return np.round(kernel / scales).astype(np.int8), scales


def _product(inputs: str, kernel: str, outputs: str) -> Iterator[onnx.NodeProto]:
    """Scales each row to a peak of 1 first. A few pieces have states a hundred times those of the others."""
    size, peak, scale, scaled, product = (
        f"{kernel}/{step}" for step in ("size", "peak", "scale", "scaled", "product")
    )
    yield helper.make_node("Abs", [inputs], [size])
    yield helper.make_node("ReduceMax", [size], [peak], axes=[1])
    yield helper.make_node("Add", [peak, "tiny"], [scale])
    yield helper.make_node("Div", [inputs, scale], [scaled])
    yield helper.make_node(
        "DynamicQuantizeMatMul", [scaled, kernel, f"{kernel}/scales"], [product], domain="com.microsoft"
    )
    yield helper.make_node("Mul", [product, scale], [outputs])


def _place_of_embeddings(transformer: Transformer, export: Path) -> dict[str, int]:
    """Returns where their rows lie in the SavedModel's own file, so that they need no copy."""
    first = transformer.embeddings.value[:_TELLING_ROWS].numpy().tobytes()
    with (
        (export / locations.ENCODER_WEIGHTS).open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as stored,
    ):
        return {"offset": stored.find(first), "width": transformer.shape.width, "file_size": len(stored)}


def _write_other_weights(export: Path) -> None:
    """Writes the SavedModel's checkpoint again, with an empty tensor for each weight of the encoder."""
    stored = tf.train.load_checkpoint(str(export / "variables" / "variables"))
    values = {
        key: tf.zeros([0], dtype) if key.startswith("encoder/") else tf.constant(stored.get_tensor(key))
        for key, dtype in sorted(stored.get_variable_to_dtype_map().items())
    }
    tf.raw_ops.SaveV2(
        prefix=str(export / locations.INT8_OTHER_WEIGHTS),
        tensor_names=list(values),
        shape_and_slices=[""] * len(values),
        tensors=list(values.values()),
    )
