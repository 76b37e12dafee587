"""What a ranker has learned, apart from the tagger that it holds. The default ranker ships only this."""

from pathlib import Path

import safetensors.numpy

from configs import loading, ranker
from configs.errors import UserError
from export.keras_file import read_keras_file
from export.pretrained import hub
from export.pretrained.adapter import read_tagger, write_adapter
from models.ranker import Ranker
from models.text.table import Table
from serving import locations
from serving.presets.card import Sizes, gigabytes


def read_ranker(name: str | Path) -> Ranker:
    """Returns the ranker of a preset or of a RUN."""
    folder = locations.stored(name)
    if (folder / "model.keras").exists() and isinstance(
        model := read_keras_file(folder / "model.keras"), Ranker
    ):
        return model
    if not (tagger := locations.tagger_of(folder)):
        raise UserError(f"{name}: is no ranker. Give a ranker's RUN or preset.")
    values = safetensors.numpy.load_file(folder / locations.ADAPTER)
    config = loading.resolve(ranker.NAMED, folder / "config.yaml")
    model = Ranker(config, len(values["0"]) // 2, Table(0, 1), read_tagger(tagger))
    for number, weight in enumerate(model.own_weights()):
        weight.assign(values[str(number)])
    return model


def write_ranker_preset(run: Path, preset: Path) -> None:
    """The ranker must know no workers, and its tagger must be a preset."""
    model, export = read_ranker(run), locations.saved_model(run)
    values = {str(number): weight.numpy() for number, weight in enumerate(model.own_weights())}
    assert model.tagger
    download = hub.folder_of(model.tagger.settings.backbone) / hub.WEIGHTS
    # Its build shares the encoder's file with its tagger's.
    built = [path for path in export.rglob("*") if path != export / locations.ENCODER_WEIGHTS]
    sizes = Sizes(gigabytes([download]), gigabytes(built))
    write_adapter(safetensors.numpy.save(values), run, preset, sizes)
