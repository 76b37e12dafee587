"""Rewrites an ONNX graph so that its dense layers take 8-bit products."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

RUNTIMES_OWN_OPS = "com.microsoft"
# Processors without VNNI add the products of two neighbouring rows of a kernel in 16 bits, with inputs up to
# 255. So that such a sum cannot overflow, neither can two neighbouring weights add up to more than this.
_LARGEST_PAIR = 128


class Levels(NamedTuple):
    """How a row of inputs is spread over the whole numbers from 0 to 255."""

    zero: int
    least_step: float


_ANY = Levels(128, 1e-12)
# GELU is never below -0.17, so most levels go to the other side.
_OF_GELU = Levels(32, 0.17 / 32)


def quantise(graph: onnx.GraphProto, weights: Mapping[str, np.ndarray]) -> None:
    """Makes constants of the `weights`, which are all the graph's inputs but its first."""
    _fuse_gelu(graph)
    of_gelu = {node.output[0] for node in graph.node if node.op_type == "Gelu"}
    nodes = []
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in weights:
            nodes += _product(node, weights[node.input[1]], _OF_GELU if node.input[0] in of_gelu else _ANY)
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    constants = [tensor for tensor in graph.initializer if tensor.name in used]
    constants += [numpy_helper.from_array(weights[name], name) for name in weights if name in used]
    del graph.node[:], graph.initializer[:], graph.input[1:]
    graph.node.extend(nodes)
    graph.initializer.extend(constants)


def in_8_bits(kernel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns whole numbers like `kernel` [even, N], and the scale of each column."""
    largest = np.maximum(np.abs(kernel).max(axis=0), np.abs(kernel[::2] + kernel[1::2]).max(axis=0))
    # Rounding may add a half to each of a pair.
    scales = np.maximum(largest, 1e-12) / np.float32(_LARGEST_PAIR - 1)
    return np.round(kernel / scales).astype(np.int8), scales


def _product(matmul: onnx.NodeProto, kernel: np.ndarray, levels: Levels) -> list[onnx.NodeProto]:
    """Each row of the inputs has its own step, since a few pieces have states a hundred times the rest."""
    nodes: list[onnx.NodeProto] = []

    def op(kind: str, *inputs: str, **attributes: object) -> str:
        output = f"{matmul.output[0]}/{len(nodes)}"
        nodes.append(helper.make_node(kind, inputs, [output], **attributes))  # type: ignore[arg-type]
        return output

    def constant(values: object, dtype: type = np.float32) -> str:
        return op("Constant", value=numpy_helper.from_array(np.asarray(values, dtype)))

    inputs, (whole_kernel, scales), zero = matmul.input[0], in_8_bits(kernel), constant(levels.zero, np.uint8)
    peak = op("ReduceMax", inputs if levels is _OF_GELU else op("Abs", inputs), axes=[1], keepdims=0)
    step = op("Max", op("Div", peak, constant(255 - levels.zero)), constant(levels.least_step))
    whole = op("QuantizeLinear", inputs, step, op("Expand", zero, op("Shape", step)), axis=0)
    factors = whole, constant(whole_kernel, np.int8), constant(1), constant(scales), zero
    product = op("MatMulIntegerToFloat", *factors, domain=RUNTIMES_OWN_OPS)
    column = op("Unsqueeze", step, constant([1], np.int64))
    return [*nodes, helper.make_node("Mul", [product, column], matmul.output)]


def _fuse_gelu(graph: onnx.GraphProto) -> None:
    """Puts one op in the place of the five that `blocks.gelu` is made of, of which `Erf` is the second."""
    maker = {node.output[0]: node for node in graph.node}
    reader = {name: node for node in graph.node for name in node.input}
    for erf in [node for node in graph.node if node.op_type == "Erf"]:
        steps = [maker[erf.input[0]], erf]
        while len(steps) < 5:
            steps.append(reader[steps[-1].output[0]])
        [inputs] = set(steps[0].input) & set(steps[-1].input)
        steps[-1].CopyFrom(
            helper.make_node("Gelu", [inputs], list(steps[-1].output), domain=RUNTIMES_OWN_OPS)
        )
        for step in steps[:-1]:
            graph.node.remove(step)
