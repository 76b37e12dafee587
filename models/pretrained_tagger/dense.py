"""A dense layer whose weights exist at once, as loading and tracing need."""

from typing import Any

import keras


def dense(inputs: int, outputs: int, activation: str | None = None, **kwargs: Any) -> keras.layers.Dense:
    layer = keras.layers.Dense(outputs, activation, **kwargs)
    layer.build((None, inputs))
    return layer
