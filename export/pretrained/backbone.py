"""Reads a BERT or an XLM-RoBERTa from Hugging Face's files, a tensor at a time, into a new tagger."""

import hashlib
import importlib.util
import json
from collections.abc import Iterator
from pathlib import Path

import keras
import numpy as np
import safetensors

from configs.errors import UserError
from configs.tagger import TaggerConfig
from export.pretrained import hub
from models.pretrained_tagger import PretrainedTagger, word_pieces
from models.pretrained_tagger.blocks import Shape
from models.pretrained_tagger.transformer import Transformer

_WANTED = "Give a cased BERT or an XLM-RoBERTa, in Hugging Face's format."
# The rows before an XLM-RoBERTa's first position are for padding.
_FIRST_POSITION = {"bert": 0, "xlm-roberta": 2}
_EMBEDDING_ROWS = 16_384


def on_backbone(config: TaggerConfig) -> PretrainedTagger:
    """Returns a tagger that has learned nothing yet."""
    name = config.backbone
    folder = hub.folder_of(name)
    try:
        described = json.loads((folder / hub.CONFIG).read_bytes())
        if described["model_type"] not in _FIRST_POSITION or described["hidden_act"] != "gelu":
            raise UserError(
                f"{name}: is a {described['model_type']} with {described['hidden_act']}. {_WANTED}"
            )
        if config.layers > (layers := described["num_hidden_layers"]):
            raise UserError(f"{name}: has {layers} layers. Add --set layers={layers} or fewer.")
        return _filled(config, folder, described)
    except (OSError, KeyError, json.JSONDecodeError, safetensors.SafetensorError) as error:
        raise UserError(f"{name}: cannot be read ({type(error).__name__}: {error}). {_WANTED}") from error


def _filled(config: TaggerConfig, folder: Path, described: dict) -> PretrainedTagger:
    is_sentencepiece = (folder / hub.SENTENCEPIECE).exists()
    tokenizer = (folder / (hub.SENTENCEPIECE if is_sentencepiece else hub.WORDPIECE)).read_bytes()
    entries = (
        {} if is_sentencepiece else word_pieces.entries(tokenizer.decode().removesuffix("\n").split("\n"))
    )
    if is_sentencepiece and not importlib.util.find_spec("tensorflow_text"):
        raise UserError(
            f"{config.backbone}: needs tensorflow-text, which is not built for Windows. Work in WSL."
        )
    if entries and "A" not in entries:
        raise UserError(f"{config.backbone}: has no capital letters. {_WANTED}")
    first_position = _FIRST_POSITION[described["model_type"]]
    shape = Shape(
        vocabulary=described["vocab_size"],
        positions=described["max_position_embeddings"] - first_position,
        width=described["hidden_size"],
        heads=described["num_attention_heads"],
        inner_width=described["intermediate_size"],
        epsilon=described["layer_norm_eps"],
        word_pieces=len(entries),
    )
    model, digest = PretrainedTagger(config, shape), hashlib.sha256(tokenizer)
    if is_sentencepiece:
        model.cutter.set_model(tokenizer)
    else:
        model.cutter.set_vocabulary(entries)
    file = _Tensors(folder / hub.WEIGHTS)
    for start in range(0, shape.vocabulary, _EMBEDDING_ROWS):
        rows = slice(start, min(start + _EMBEDDING_ROWS, shape.vocabulary))
        values = file.read("embeddings.word_embeddings.weight", rows).astype(np.float16)
        model.transformer.embeddings.value[rows].assign(values)
        digest.update(values.tobytes())
    for variable, values in _other_weights(model.transformer, file, first_position):
        variable.assign(values)
        digest.update(values.tobytes())
    model.backbone_sha256 = digest.hexdigest()
    return model


class _Tensors:
    """Opens the file anew for each read, since the pages of a mapped file count as memory in use."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with safetensors.safe_open(path, "np") as file:
            self._keys = {_plain_name(key): key for key in file.keys()}  # noqa: SIM118

    def read(self, name: str, rows: slice = slice(None)) -> np.ndarray:
        with safetensors.safe_open(self._path, "np") as file:
            return file.get_slice(self._keys[name])[rows].astype(np.float32)


def _plain_name(key: str) -> str:
    name = key.removeprefix("roberta.").removeprefix("bert.")
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")


def _other_weights(
    transformer: Transformer, file: _Tensors, first_position: int
) -> Iterator[tuple[keras.Variable, np.ndarray]]:
    positions = file.read("embeddings.position_embeddings.weight")[first_position:]
    yield transformer.positions, positions + file.read("embeddings.token_type_embeddings.weight")[0]
    norms = {"embeddings": transformer.norm}
    for number, block in enumerate(transformer.blocks):
        layer = f"encoder.layer.{number}"
        norms |= {f"{layer}.attention.output": block.attention_norm, f"{layer}.output": block.output_norm}
        parts = (
            [f"attention.self.{name}" for name in ("query", "key", "value")],
            ["attention.output.dense"],
            ["intermediate.dense"],
            ["output.dense"],
        )
        for affine, names in zip(block.affines, parts, strict=True):
            yield affine.kernel, np.concatenate([file.read(f"{layer}.{name}.weight") for name in names]).T
            yield affine.bias, np.concatenate([file.read(f"{layer}.{name}.bias") for name in names])
    for name, norm in norms.items():
        yield norm.gamma, file.read(f"{name}.LayerNorm.weight")
        yield norm.beta, file.read(f"{name}.LayerNorm.bias")
