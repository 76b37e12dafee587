"""Checks on a request that are part of the graph, so that stock TF Serving makes them too.

A failed check raises InvalidArgumentError. Each group runs only once the one before it has passed.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from configs.limits import MAX_BATCH_ROWS, MAX_CHARACTERS, MAX_PADDED_CELLS

_UTF_8 = r"[\x{0}-\x{D7FF}\x{E000}-\x{10FFFF}]*"

Tensors = dict[str, tf.Tensor]
Checks = Sequence[tuple[tf.Tensor, str]]


class Signature(NamedTuple):
    call: Callable[[Tensors], Tensors]
    specs: dict[str, tf.TensorSpec]
    # Checks what the specs cannot say, and returns the inputs.
    check: Callable[[Tensors], Tensors]
    # A request for a server to warm up on.
    example: dict[str, np.ndarray]


def specs(**inputs: tuple[Sequence[int | None], tf.DType]) -> dict[str, tf.TensorSpec]:
    return {name: tf.TensorSpec(shape, dtype, name) for name, (shape, dtype) in inputs.items()}


def well_formed(inputs: Tensors, specs: Mapping[str, tf.TensorSpec]) -> Tensors:
    """Checks ranks, shapes and text. A session does not enforce the declared shapes."""
    # Unlike tf.rank and tf.shape, the raw ops are not replaced by what the specs declare.
    ranks = {name: spec.shape.rank for name, spec in specs.items()}
    inputs = after(
        [
            (tf.raw_ops.Rank(input=inputs[n]) == rank, f"{n} must have {rank} dimension(s)")
            for n, rank in ranks.items()
        ],
        inputs,
    )
    shapes = {name: tf.raw_ops.Shape(input=tensor) for name, tensor in inputs.items()}
    checks = [
        (shape[0] == shapes["source"][0], f"{n} must have as many rows as source")
        for n, shape in shapes.items()
    ]
    matrices = [name for name, rank in ranks.items() if rank == 2]
    for name in matrices:
        width = specs[name].shape[1]
        wanted = shapes[matrices[0]][1] if width is None else width
        checks.append((shapes[name][1] == wanted, f"{name} must be as wide as {width or matrices[0]}"))
    for name in (name for name, spec in specs.items() if spec.dtype == tf.string):
        text = inputs[name]
        checks.append((tf.strings.regex_full_match(text, _UTF_8), f"{name} must be valid UTF-8"))
        size = tf.strings.length(text, unit="UTF8_CHAR")
        checks.append(
            (size <= MAX_CHARACTERS, f"{name} must have at most {MAX_CHARACTERS} characters a text")
        )
    return after(checks, inputs)


def bounded(rows: tf.Tensor, sizes: Sequence[tf.Tensor], what: str) -> tuple[tf.Tensor, str]:
    """Bounds the cells of a padded output. A batch as large as servers merge requests into always passes."""
    cells = tf.reduce_prod(tf.cast(tf.stack([rows, *sizes]), tf.float64))
    message = (
        f"past {MAX_BATCH_ROWS} rows, rows × {what} must be at most {MAX_PADDED_CELLS}; send smaller batches"
    )
    return (rows <= MAX_BATCH_ROWS) | (cells <= MAX_PADDED_CELLS), message


def after(checks: Checks, inputs: Tensors) -> Tensors:
    # The messages are constants, so that no user's text reaches a server's log.
    asserts = [
        tf.raw_ops.Assert(condition=tf.reduce_all(ok), data=[tf.constant(text)]) for ok, text in checks
    ]
    with tf.control_dependencies(asserts):
        return {name: tf.identity(tensor) for name, tensor in inputs.items()}
