"""Imports TensorFlow without Keras, which a SavedModel does not need."""

import importlib
import sys

# TensorFlow imports this if it can. It brings all of Keras, with pandas, SciPy and Matplotlib.
_OPTIONAL = "keras.src.optimizers"


def import_tensorflow_alone() -> None:
    """It takes about two thirds of the time of a plain import. Keras can still be imported afterwards."""
    if "tensorflow" in sys.modules or "keras" in sys.modules:
        return
    # None in this table makes an import fail.
    sys.modules[_OPTIONAL] = None  # type: ignore[assignment]
    try:
        importlib.import_module("tensorflow")
    finally:
        del sys.modules[_OPTIONAL]
