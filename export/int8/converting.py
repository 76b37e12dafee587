"""Converts an export's encoder for ONNX Runtime, with 8-bit products. serving/runners/int8.py runs it."""

import json
import logging
import mmap
import zlib
from pathlib import Path

import keras
import onnx
import tensorflow as tf
import tf2onnx
from onnx import helper

from export.int8 import quantising
from models.pretrained_tagger.transformer import Transformer
from serving import locations

_OPSET = 17
# So many rows tell the embeddings from anything else in the file of weights.
_TELLING_ROWS = 1024


def write_int8(transformer: Transformer, export: Path) -> None:
    """Adds the converted encoder to a SavedModel, and a checkpoint of everything else."""
    (export / locations.INT8_ENCODER).parent.mkdir()
    model, weights = _converted(transformer)
    quantising.quantise(model.graph, {name: weight.numpy() for name, weight in weights.items()})
    model.opset_import.append(helper.make_opsetid(quantising.RUNTIMES_OWN_OPS, 1))
    stored = model.SerializeToString()
    (export / locations.INT8_ENCODER).write_bytes(stored)
    described = _place_of_embeddings(transformer, export) | {"crc32": zlib.crc32(stored)}
    (export / locations.INT8_DESCRIPTION).write_text(json.dumps(described) + "\n", encoding="utf-8")
    _write_other_weights(export)


def _converted(transformer: Transformer) -> tuple[onnx.ModelProto, dict[str, keras.Variable]]:
    """Returns a graph for windows of one length, and the weights that it takes as inputs.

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
        tf.TensorSpec([None, None, transformer.shape.width], name="pieces"),
        *(tf.TensorSpec(weight.shape, name=name) for name, weight in weights.items()),
    ]
    logging.getLogger("tf2onnx").setLevel(logging.ERROR)
    return tf2onnx.convert.from_function(read, specs, opset=_OPSET)[0], weights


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
