"""Finds the trained models that a ranker's training builds on: a tagger, and another ranker."""

import dataclasses

import keras
import numpy as np

from configs.errors import UserError
from configs.ranker import OF_THE_START, RankerConfig
from export.keras_file import read_keras_file
from export.pretrained.adapter import read_tagger
from export.pretrained.ranker_adapter import read_ranker
from models.pretrained_tagger import PretrainedTagger
from models.ranker import Ranker
from models.tagger import Tagger
from serving import locations


@dataclasses.dataclass(frozen=True)
class Start:
    config: RankerConfig
    tagger: keras.Model | None = None
    ranker: Ranker | None = None


def start_of(config: RankerConfig) -> Start:
    """The config that it returns has the shape of the ranker to start from."""
    if config.start_from == "none":
        return Start(config, None if config.hter_from == "none" else _tagger(config.hter_from))
    ranker = read_ranker(config.start_from)
    if ranker.is_version_1:
        raise UserError(
            f"start_from={config.start_from}: reads the features of an earlier release. Train it again first."
        )
    shape = {key: getattr(ranker.settings, key) for key in OF_THE_START}
    return Start(dataclasses.replace(config, **shape), ranker.tagger, ranker)


def take_over(ranker: Ranker, start: Ranker) -> None:
    """Makes a new `ranker` answer as `start` does. What only the new data shows begins with no weight."""
    is_known = start.scale.numpy() > 0
    for name in ("centre", "scale"):
        ours = getattr(ranker, name)
        ours.assign(np.where(is_known, getattr(start, name).numpy(), ours.numpy()))
    for ours, theirs in zip(ranker.siamese.weights, start.siamese.weights, strict=True):
        if ours.name == "embeddings":
            continue
        value = theirs.numpy()
        if (first := _first_step_row(ours, ranker)) is not None:
            steps = value[first : first + len(is_known)]
            steps[~is_known] = 0
            # Workers are numbered anew, and an embedding of zeros learns only through weights that are not.
            workers = ours.numpy()[first + len(is_known) :] * (ranker.settings.tower == "residual_lstm")
            value = np.concatenate([value[:first], steps, workers])
        ours.assign(value)


def _first_step_row(weight: keras.Variable, ranker: Ranker) -> int | None:
    """Returns where the rows for a step's features and then its worker begin, if the weight has such."""
    if weight.name == "kernel":
        return 0
    if weight.name in ("first", "second") and ranker.settings.tower == "residual_lstm":
        return ranker.settings.units
    return None


def _tagger(name: str) -> keras.Model:
    folder = locations.stored(name)
    if (folder / locations.ADAPTER).exists() and not locations.tagger_of(folder):
        return read_tagger(folder)
    path = folder / "model.keras"
    model = read_keras_file(path) if path.exists() else None
    if not isinstance(model, Tagger | PretrainedTagger):
        raise UserError(f"hter_from={name}: is no tagger. Give a tagger's RUN or preset.")
    return model
