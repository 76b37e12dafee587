"""What a pretrained tagger has learned, apart from its backbone. A preset ships only this."""

import dataclasses
import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np

from configs import loading, tagger
from configs.errors import UserError
from configs.tagger import TaggerConfig
from corpora.files import replacing
from export.pretrained.backbone import Backbone
from models.pretrained_tagger import PretrainedTagger
from serving import locations

# LoRA's matrices are larger than this, and the regression of the offsets, which needs its digits, is not.
_LARGE = 12_000


@dataclasses.dataclass(frozen=True)
class Adapter:
    config: TaggerConfig
    backbone_sha256: str
    values: Sequence[np.ndarray]  # those of `PretrainedTagger.learned_variables`

    def misfit(self, model: PretrainedTagger) -> str | None:
        """Returns why these weights cannot go into `model`, as the end of a message, or None."""
        for key in ("layers", "adapted_layers", "lora_rank"):
            if (own := getattr(self.config, key)) != getattr(model.settings, key):
                return f"has {key}={own}. Add --set {key}={own}."
        if self.backbone_sha256 != model.backbone_sha256:
            return (
                f"was trained on other weights than those that {model.settings.backbone} holds. If they are "
                "a download, delete it from the Hugging Face cache and try again."
            )
        return None

    def assign(self, variables: Sequence[keras.Variable]) -> None:
        """`variables` are the learned ones, or the encoder's, which come first among them."""
        for variable, value in zip(variables, self.values[: len(variables)], strict=True):
            variable.assign(value.astype(np.float32))


def on_backbone(config: TaggerConfig, backbone: Backbone) -> PretrainedTagger:
    """Returns a tagger that has learned nothing yet."""
    model = PretrainedTagger(config, backbone.shape, backbone.sha256())
    model.cutter.set_model(backbone.tokenizer)
    for variable, value in zip(model.transformer.frozen_variables(), backbone.weights, strict=True):
        variable.assign(value)
    return model


def read_adapter(name: str | Path) -> Adapter:
    """Reads the learned weights of a preset or of a RUN."""
    folder = locations.stored(name)
    if (folder / locations.ADAPTER).exists():
        config = loading.resolve(tagger.NAMED, folder / "config.yaml")
        with np.load(folder / locations.ADAPTER) as saved:
            values = [saved[f"arr_{i}"] for i in range(len(saved) - 1)]
            return Adapter(config, str(saved["backbone_sha256"]), values)
    settings = folder / "config.yaml"
    if not settings.exists() or loading.read_settings(settings).get("encoder") != "pretrained":
        raise UserError(f"{name}: has no pretrained encoder. Give a RUN that --config encoder trained.")
    model = keras.saving.load_model(folder / "model.keras")
    return Adapter(model.settings, model.backbone_sha256, [v.numpy() for v in model.learned_variables])


def write_preset(run: Path, preset: Path) -> None:
    """Stores a RUN's adapter, mostly in half precision, with its config and its model card."""
    adapter = read_adapter(run)
    values = [value.astype(np.float16) if value.size > _LARGE else value for value in adapter.values]
    preset.mkdir(parents=True, exist_ok=True)
    with replacing(preset / locations.ADAPTER) as scratch:
        np.savez_compressed(scratch, *values, backbone_sha256=adapter.backbone_sha256)
    for name in ("config.yaml", "metrics.json"):
        shutil.copy(run / name, preset)
    card: dict[str, Any] = json.loads((locations.saved_model(run) / locations.MODEL_CARD).read_bytes())
    (preset / "data.json").write_text(json.dumps(card["data"], indent=2) + "\n", encoding="utf-8")
