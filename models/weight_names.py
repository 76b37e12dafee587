"""Names a model's weights by the attributes that lead to them.

Keras's own paths count the layers that a process has made, so they differ from one process to the next.
"""

from collections.abc import Iterator

import keras


def named_weights(layer: keras.layers.Layer) -> dict[str, keras.Variable]:
    """Returns names such as `transformer/blocks/3/widen/down`."""
    names = {id(variable): name for name, variable in _reached(layer, "")}
    return {names[id(variable)]: variable for variable in layer.weights}


def _reached(part: object, path: str) -> Iterator[tuple[str, keras.Variable]]:
    if isinstance(part, keras.Variable):
        yield path.lstrip("/"), part
    elif isinstance(part, keras.layers.Dense):
        yield from ((f"{path}/{variable.name}".lstrip("/"), variable) for variable in part.weights)
    elif isinstance(part, keras.layers.Layer):
        for name, value in vars(part).items():
            if not name.startswith("_"):
                yield from _reached(value, f"{path}/{name}")
    elif isinstance(part, list):
        for number, value in enumerate(part):
            yield from _reached(value, f"{path}/{number}")
