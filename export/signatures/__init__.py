"""Puts a model behind its signatures: fixed input specs, checks in the graph, and named outputs."""

from collections.abc import Callable, Mapping
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from export.signatures import ranker, request_checks, tagger
from export.signatures.request_checks import Signature, Tensors
from serving.runners.runner import Runner

# A model's `kind`, to what gives its signatures.
SIGNATURES: dict[str, Callable[[keras.Model], dict[str, Signature]]] = {
    "tagger": tagger.signatures,
    "ranker": ranker.signatures,
}


class LiveModel(Runner):
    """A Keras model behind its signatures. It answers as a loaded export does, so clients can run it."""

    name = "the Keras model"

    def __init__(self, model: keras.Model) -> None:
        self.model, self.kind = model, getattr(model, "kind", type(model).__name__)
        if self.kind not in SIGNATURES:
            raise TypeError(
                f"Expected a model whose kind is one of {list(SIGNATURES)}; received {self.kind}."
            )
        described = SIGNATURES[self.kind](model)
        self.functions = {name: _traced(signature) for name, signature in described.items()}
        self.examples = {name: signature.example for name, signature in described.items()}

    @property
    def outputs(self) -> set[str]:
        return set(self.functions["serving_default"].get_concrete_function().structured_outputs)

    def predict(self, signature: str, inputs: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {name: tensor.numpy() for name, tensor in self.functions[signature](dict(inputs)).items()}


def _traced(signature: Signature) -> Any:
    @tf.function(input_signature=[signature.specs], autograph=False)
    def serve(inputs: Tensors) -> Tensors:
        return signature.call(signature.check(request_checks.well_formed(inputs, signature.specs)))

    return serve
