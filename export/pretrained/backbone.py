"""Reads a pretrained encoder through keras-hub, from the Hugging Face hub or a folder."""

import dataclasses
import hashlib
import importlib.util
from pathlib import Path

import numpy as np

from configs.errors import UserError
from models.pretrained_tagger.transformer import Shape, pretrained_weights, shape_of
from serving.runners.local import first_line

_PIECES = "sentencepiece.bpe.model"
_HUB_FILES = ("config.json", _PIECES, "model.safetensors")
_WANTED = "Give an XLM-RoBERTa, or a BERT that uses its tokenizer."


@dataclasses.dataclass(frozen=True)
class Backbone:
    shape: Shape
    weights: list[np.ndarray]
    tokenizer: bytes

    def sha256(self) -> str:
        """Identifies the weights that are used, whatever files they came in."""
        digest = hashlib.sha256(self.tokenizer)
        for array in self.weights:
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()


def read_backbone(name: str, layers: int) -> Backbone:
    """Returns the lowest `layers` layers of the encoder in the folder or the hub's repository `name`."""
    if not importlib.util.find_spec("tensorflow_text"):
        raise UserError(
            "A pretrained encoder needs tensorflow-text, which is not built for Windows. "
            "Work in WSL, or train a tagger with --config default."
        )
    folder = Path(name) if Path(name).is_dir() else _downloaded(name.removeprefix("hf://"))
    tokenizers = [*folder.glob(_PIECES), *folder.glob("assets/tokenizer/*.spm")]
    if not tokenizers:
        raise UserError(f"{name}: has no {_PIECES}. {_WANTED}")
    import keras_hub  # Slow to import, and a trained model does without it.

    try:
        # Half precision halves the memory that loading takes, and is what these encoders were trained in.
        model = keras_hub.models.Backbone.from_preset(str(folder.absolute()), dtype="float16")
    except Exception as error:  # A damaged folder fails with whatever its first broken part raises.
        raise UserError(f"{name}: keras-hub cannot load it: {first_line(error)}") from error
    if not isinstance(model, keras_hub.models.XLMRobertaBackbone | keras_hub.models.BertBackbone):
        raise UserError(f"{name}: is a {type(model).__name__}. {_WANTED}")
    if layers > model.num_layers:
        raise UserError(
            f"{name}: has {model.num_layers} layers. Add --set layers={model.num_layers} or fewer."
        )
    return Backbone(shape_of(model), list(pretrained_weights(model, layers)), tokenizers[0].read_bytes())


def _downloaded(name: str) -> Path:
    import huggingface_hub

    cached = huggingface_hub.try_to_load_from_cache
    try:
        paths = [
            path
            if isinstance(path := cached(name, file), str)
            else huggingface_hub.hf_hub_download(name, file)
            for file in _HUB_FILES
        ]
    except Exception as error:  # The hub's client passes on the errors of its HTTP library.
        raise UserError(
            f"{name}: is no folder, and its download from the Hugging Face hub failed: {first_line(error)} "
            f"Check the name and the network. The repository needs {', '.join(_HUB_FILES)}."
        ) from error
    return Path(paths[0]).parent
