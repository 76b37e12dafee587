"""Checks on a request that are part of the graph, so that stock TF Serving makes them too.

A failed check raises InvalidArgumentError. Each group runs only once the one before it has passed.
"""

from collections.abc import Mapping, Sequence

import tensorflow as tf

from configs.limits import MAX_CHARACTERS, MAX_PADDED_CELLS, MAX_VERSIONS, TRAIL_STEPS

_UTF_8 = r"[\x{0}-\x{D7FF}\x{E000}-\x{10FFFF}]*"

Tensors = dict[str, tf.Tensor]
Checks = Sequence[tuple[tf.Tensor, str]]


def well_formed(inputs: Tensors, specs: Mapping[str, tf.TensorSpec]) -> Tensors:
    """Checks ranks, shapes and text. A session does not enforce the declared shapes."""
    # Unlike tf.rank and tf.shape, the raw ops are not replaced by what the specs declare.
    ranks = {name: spec.shape.rank for name, spec in specs.items()}
    inputs = _after(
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
    return _after(checks, inputs)


def segments(inputs: Tensors, padded: Sequence[str]) -> Tensors:
    """`padded` are the inputs whose words are returned."""
    checks = []
    for name in padded:
        # A word has at least one character, so this bounds the padded outputs before any is made.
        sizes = tf.pad(tf.strings.length(inputs[name], unit="UTF8_CHAR"), [[0, 1]], constant_values=1)
        checks.append(_bounded([tf.size(inputs[name]), tf.reduce_max(sizes)], f"rows × the longest {name}"))
    return _after(checks, inputs)


def sentences(inputs: Tensors) -> Tensors:
    rows, width = tf.unstack(tf.shape(inputs["text"]), num=2)
    count = inputs["count"]
    inputs = _after(
        [
            (width <= MAX_VERSIONS, f"text must have at most {MAX_VERSIONS} versions a row"),
            ((count >= 0) & (count <= width), "count must be from 0 to the padded width"),
            _bounded([rows, width, width], "rows × versions × versions"),
        ],
        inputs,
    )
    real = tf.sequence_mask(inputs["count"], width)
    parent = tf.where(real, inputs["parent"], -1)
    in_range = (parent >= -1) & (parent < count[:, None])
    inputs = _after(
        [(in_range, "parent must be -1 or an index below count"), _seconds(inputs, "seconds", real)], inputs
    )
    ancestor = tf.where(real, inputs["parent"], -1)
    for _ in range(MAX_VERSIONS.bit_length()):
        ancestor = tf.gather(
            tf.pad(ancestor, [[0, 0], [1, 0]], constant_values=-1), ancestor + 1, batch_dims=1
        )
    return _after([(ancestor < 0, "parent must not form a cycle")], inputs)


def two_trails(inputs: Tensors) -> Tensors:
    checks = []
    for side in ("first", "second"):
        count = inputs[f"{side}_count"]
        checks.append(
            ((count >= 1) & (count <= TRAIL_STEPS), f"{side}_count must be from 1 to {TRAIL_STEPS}")
        )
        checks.append(_seconds(inputs, f"{side}_seconds", tf.sequence_mask(count, TRAIL_STEPS)))
    return _after(checks, inputs)


def _seconds(inputs: Tensors, name: str, real: tf.Tensor) -> tuple[tf.Tensor, str]:
    return ~(real & (inputs[name] < 0)), f"{name} must not be negative; NaN is unknown"


def _bounded(factors: Sequence[tf.Tensor], what: str) -> tuple[tf.Tensor, str]:
    cells = tf.reduce_prod(tf.cast(tf.stack(factors), tf.float64))
    return cells <= MAX_PADDED_CELLS, f"{what} must be at most {MAX_PADDED_CELLS}; send smaller batches"


def _after(checks: Checks, inputs: Tensors) -> Tensors:
    # The messages are constants, so that no user's text reaches a server's log.
    asserts = [
        tf.raw_ops.Assert(condition=tf.reduce_all(ok), data=[tf.constant(text)]) for ok, text in checks
    ]
    with tf.control_dependencies(asserts):
        return {name: tf.identity(tensor) for name, tensor in inputs.items()}
