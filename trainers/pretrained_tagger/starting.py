"""Finds the model that a fine-tuning starts from."""

import dataclasses
import logging
from pathlib import Path

import numpy as np

from configs import loading, tagger
from configs.errors import UserError
from configs.tagger import TaggerConfig
from export.pretrained.adapter import read_tagger
from export.pretrained.backbone import on_backbone
from models.pretrained_tagger import PretrainedTagger, Version1Tagger
from serving import locations

_SIZES = ("backbone", "layers", "adapted_layers", "lora_rank")
_log = logging.getLogger("postedit")


def resolved(config: TaggerConfig) -> TaggerConfig:
    """Returns the config with the name of its start in place of `auto`, and with that model's sizes."""
    if config.start_from == "none":
        return config
    name = locations.DEFAULT_TAGGER if config.start_from == "auto" else config.start_from
    path = locations.stored(name) / "config.yaml"
    if not path.exists() or loading.read_settings(path).get("encoder") != "pretrained":
        raise UserError(
            f"start_from={name}: has no pretrained encoder. Give a RUN that --config encoder trained."
        )
    start, usual = loading.resolve(tagger.NAMED, path), tagger.NAMED["encoder"]
    for key in _SIZES:
        if getattr(config, key) not in (own := getattr(start, key), getattr(usual, key)):
            if config.start_from != "auto":
                raise UserError(f"start_from={name}: it has {key}={own}. Add --set {key}={own}.")
            _log.info("The shipped weights have another %s, so training starts from the backbone alone.", key)
            return dataclasses.replace(config, start_from="none")
    return dataclasses.replace(config, start_from=name, **{key: getattr(start, key) for key in _SIZES})


def start_of(config: TaggerConfig) -> PretrainedTagger:
    """Returns a tagger with the settings of a `resolved` config, and the weights of its start."""
    if config.start_from == "none":
        return on_backbone(config)
    _log.info("Fine-tuning from %s.", Path(config.start_from).name)
    start = read_tagger(config.start_from)
    if isinstance(start, Version1Tagger) or start.settings.structure != config.structure:
        return _carried_over(start, config)
    start.settings = config
    return start


def _carried_over(start: PretrainedTagger, config: TaggerConfig) -> PretrainedTagger:
    """Returns today's model around the encoder of `start`, with every weight of it that has a place there."""
    shape = start.transformer.shape
    model = PretrainedTagger(
        config, shape, start.backbone_sha256, finds_errors=start.finds_errors, encoder_of=start
    )
    ours = model.learned_weights()
    for name, variable in start.learned_weights().items():
        if ours[name].shape == variable.shape:
            ours[name].assign(variable)
    if isinstance(start, Version1Tagger):
        shifts, intercepts = np.split(start.offsets.mean.numpy(), [3])
        slopes = start.slopes.numpy()
        model.decisions.thresholds.assign(np.column_stack([shifts, np.zeros(3)]))
        model.decisions.tag_fits.assign(np.column_stack([slopes[:3], np.zeros(3), intercepts[:3]]))
        model.decisions.hter_fit.assign([slopes[3], intercepts[3]])
    return model
