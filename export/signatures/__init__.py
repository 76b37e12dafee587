"""The signatures of both models: fixed input specs, checked in the graph, and named outputs."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from configs.limits import TRAIL_STEPS
from export.signatures import request_checks
from export.signatures.request_checks import Tensors
from models.pretrained_tagger.model import PretrainedTagger
from models.ranker.model import Ranker
from models.tagger.model import Tagger

_STEP_TYPES = {"text": tf.string, "worker": tf.string, "seconds": tf.float32, "peer_rating": tf.float32}


def _specs(**inputs: tuple[Sequence[int | None], tf.DType]) -> dict[str, tf.TensorSpec]:
    return {name: tf.TensorSpec(shape, dtype, name) for name, (shape, dtype) in inputs.items()}


TAGGER_INPUTS = _specs(source=([None], tf.string), translation=([None], tf.string))
RANKER_INPUTS = _specs(
    source=([None], tf.string),
    count=([None], tf.int32),
    parent=([None, None], tf.int32),
    **{name: ([None, None], dtype) for name, dtype in _STEP_TYPES.items()},
)
COMPARE_INPUTS = _specs(
    source=([None], tf.string),
    first_count=([None], tf.int32),
    second_count=([None], tf.int32),
    **{
        f"{side}_{name}": ([None, TRAIL_STEPS], dtype)
        for side in ("first", "second")
        for name, dtype in _STEP_TYPES.items()
    },
)


class LiveModel:
    """A Keras model behind its signatures. It answers as a loaded export does, so clients can run it."""

    name = "the Keras model"
    tags_source = False

    def __init__(self, model: keras.Model) -> None:
        self.model = model
        parts: dict[str, tuple[Any, ...]]
        if isinstance(model, Tagger | PretrainedTagger):
            self.kind = "tagger"
            self.tags_source = isinstance(model, PretrainedTagger)
            check = functools.partial(
                request_checks.segments, padded=["translation", "source"][: 1 + self.tags_source]
            )
            parts = {
                "serving_default": (model, TAGGER_INPUTS, check),
                "tokenized": (functools.partial(model.call, tokenized=True), TAGGER_INPUTS, check),
            }
        elif isinstance(model, Ranker):
            self.kind = "ranker"
            parts = {
                "serving_default": (model, RANKER_INPUTS, request_checks.sentences),
                "compare": (model.compare, COMPARE_INPUTS, request_checks.two_trails),
            }
        else:
            raise TypeError(f"Expected a Tagger or a Ranker; received {type(model).__name__}.")
        self.functions = {name: _signature(*part) for name, part in parts.items()}

    def predict(self, signature: str, inputs: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {name: tensor.numpy() for name, tensor in self.functions[signature](dict(inputs)).items()}

    def close(self) -> None:
        """It holds no session or connection."""


def _signature(
    call: Callable[[Tensors], Tensors], specs: dict[str, tf.TensorSpec], check: Callable[[Tensors], Tensors]
) -> Any:
    @tf.function(input_signature=[specs], autograph=False)
    def serve(inputs: Tensors) -> Tensors:
        return call(check(request_checks.well_formed(inputs, specs)))

    return serve
