"""What a pretrained tagger has learned, apart from its backbone. A preset ships only this."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import safetensors
import safetensors.numpy

from configs import loading, tagger
from configs.errors import UserError
from corpora.files import replacing
from export.keras_file import read_keras_file
from export.pretrained import hub
from export.pretrained.backbone import on_backbone
from models.pretrained_tagger import PretrainedTagger
from serving import locations
from serving.presets.card import CARD, Sizes, gigabytes

# Smaller weights, such as thresholds, keep all their digits.
_LARGE = 2_000


def read_tagger(name: str | Path) -> PretrainedTagger:
    """Returns the pretrained tagger of a preset or of a RUN."""
    folder = locations.stored(name)
    if (folder / "model.keras").exists() and isinstance(
        model := read_keras_file(folder / "model.keras"), PretrainedTagger
    ):
        return model
    if not (folder / locations.ADAPTER).exists() or locations.tagger_of(folder):
        raise UserError(f"{name}: has no pretrained encoder. Give a RUN that --config encoder trained.")
    model = on_backbone(loading.resolve(tagger.NAMED, folder / "config.yaml"))
    with safetensors.safe_open(folder / locations.ADAPTER, "np") as file:
        described = file.metadata()
    if described["backbone_sha256"] != model.backbone_sha256:
        raise UserError(
            f"{folder.name}: was trained on other weights than those that {model.settings.backbone} holds. "
            "If they are a download, delete it from the Hugging Face cache and try again."
        )
    assign(model, safetensors.numpy.load_file(folder / locations.ADAPTER))
    model.finds_errors = json.loads(described["finds_errors"])
    model.transformer.set_merged(True)
    return model


def learned_values(model: PretrainedTagger) -> dict[str, np.ndarray]:
    return {name: variable.numpy() for name, variable in model.learned_weights().items()}


def assign(model: PretrainedTagger, values: Mapping[str, np.ndarray]) -> None:
    """Sets learned weights by name, and leaves the encoder unmerged."""
    model.transformer.set_merged(False)
    weights = model.learned_weights()
    for name, value in values.items():
        weights[name].assign(value.astype(np.float32))


def write_preset(run: Path, preset: Path) -> None:
    """Stores a tagger's adapter, mostly in half precision."""
    model = read_tagger(run)
    values = {
        name: v.astype(np.float16) if v.size > _LARGE else v for name, v in learned_values(model).items()
    }
    described = {"backbone_sha256": model.backbone_sha256, "finds_errors": json.dumps(model.finds_errors)}
    adapter = safetensors.numpy.save({name: np.asarray(value) for name, value in values.items()}, described)
    download = hub.folder_of(model.settings.backbone) / hub.WEIGHTS
    built = [run / "model.keras", *locations.saved_model(run).rglob("*")]
    write_adapter(adapter, run, preset, Sizes(gigabytes([download]), gigabytes(built)))


def write_adapter(adapter: bytes, run: Path, preset: Path, sizes: Sizes) -> None:
    """Stores the `adapter` of a RUN, with its config and what its model card needs."""
    export = locations.saved_model(run)
    preset.mkdir(parents=True, exist_ok=True)
    with replacing(preset / locations.ADAPTER) as scratch:
        scratch.write_bytes(adapter)
    for path in (run / "config.yaml", export / locations.TRAINED_ON):
        shutil.copy(path, preset)
    card = json.loads((export / locations.MODEL_CARD).read_bytes())
    kept = {"data": card["data"], "metrics": card["metrics"], "sizes": sizes._asdict()}
    (preset / CARD).write_text(json.dumps(kept, indent=2) + "\n", encoding="utf-8")
