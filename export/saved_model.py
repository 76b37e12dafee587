"""Writes a SavedModel that stock TF Serving can load, with its warm-up requests and model card."""

import dataclasses
import importlib.metadata
import json
import platform
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from configs.limits import FORMAT_VERSION
from corpora import trained_on
from export.signatures import LiveModel
from models.pretrained_tagger.sentence_pieces import SentencePieceCutter
from models.pretrained_tagger.transformer import Transformer
from serving.locations import MODEL_CARD, TRAINED_ON, WARM_UP
from serving.runners import tensors

# A narrower encoder spends too little of its time in dense layers to gain from 8 bits.
LEAST_INT8_WIDTH = 256


class _EncoderApart(tf.train.experimental.ShardingCallback):
    """Gives a pretrained encoder a file of its own, which is then the same in every model that holds it."""

    description = "the encoder, and the rest"

    def __call__(self, tensors: Sequence[tf.train.experimental.ShardableTensor]) -> list[dict[str, Any]]:
        encoder: dict[str, Any] = {}
        rest: dict[str, Any] = {}
        for one in tensors:
            shard = encoder if one.checkpoint_key.startswith("encoder/") else rest
            shard[one.checkpoint_key] = {one.slice_spec: one.tensor}
        return [shard for shard in (encoder, rest) if shard]


def write_saved_model(
    live: LiveModel, path: Path, data: Mapping[str, object], metrics: Mapping[str, object], rows: np.ndarray
) -> None:
    """`data` holds the fingerprints of the corpora, and `metrics` the dev scores, for the card.

    `rows` are the hashes of the rows that it was trained on.
    """
    signatures = {name: function.get_concrete_function() for name, function in live.functions.items()}
    # A bare module stores each weight once. Tracking Keras's wrappers instead breaks TF Serving's loader.
    module = tf.Module()
    used = {id(v): v for function in signatures.values() for v in function.variables}
    layers = [
        *live.model.layers,
        *(inner for layer in live.model.layers for inner in getattr(layer, "layers", ())),
    ]
    transformers = [layer for layer in layers if isinstance(layer, Transformer)]
    encoder = (weight.value for transformer in transformers for weight in transformer.weights)
    module.encoder = [used.pop(id(variable)) for variable in encoder if id(variable) in used]
    module.weights = list(used.values())
    module.tokenizers = [layer.tokenizer for layer in layers if isinstance(layer, SentencePieceCutter)]
    options = tf.saved_model.SaveOptions(
        experimental_custom_gradients=False, experimental_sharding_callback=_EncoderApart()
    )
    tf.saved_model.save(module, str(path), signatures, options)
    (path / WARM_UP).parent.mkdir(exist_ok=True)
    if transformers and transformers[0].merged and transformers[0].shape.width >= LEAST_INT8_WIDTH:
        from export.int8.converting import write_int8

        write_int8(transformers[0], path)
    with tf.io.TFRecordWriter(str(path / WARM_UP)) as writer:
        for signature, inputs in live.examples.items():
            log = prediction_log_pb2.PredictionLog()
            log.predict_log.request.CopyFrom(tensors.predict_request(signature, inputs))
            writer.write(log.SerializeToString())
    trained_on.write(rows, path / TRAINED_ON)
    card = {
        "format_version": FORMAT_VERSION,
        "kind": live.kind,
        "config": dataclasses.asdict(live.model.settings),
        "data": data,
        "metrics": metrics,
        "libraries": _library_versions(),
    }
    (path / MODEL_CARD).write_text(json.dumps(card, indent=2) + "\n", encoding="utf-8")


def _library_versions() -> dict[str, str]:
    versions = {module.__name__: module.__version__ for module in (tf, keras, np)}
    # A checkout that is run in place has no metadata.
    installed = {found.name: found.version for found in importlib.metadata.distributions(name="postedit")}
    return installed | versions | {"python": platform.python_version()}
