"""Joins a preset's adapter to its backbone, and writes the RUN that is then cached. A first use calls this.

usage: python -m export.pretrained.preset PRESET RUN

A mistake is reported on standard output, for the caller to pass on.
"""

import json
import logging
import shutil
from pathlib import Path

from absl import flags

from configs import command_line
from configs.errors import UserError
from configs.loading import read_settings
from export.pretrained import hub
from serving import locations
from serving.presets.card import CARD, read_sizes

ARGUMENTS = ["PRESET", "RUN"]
FLAGS = flags.FlagValues()
_log = logging.getLogger("postedit")


def assemble(preset: Path, run: Path) -> None:
    from corpora import trained_on
    from export.keras_file import write_keras_file
    from export.pretrained.adapter import read_tagger
    from export.pretrained.ranker_adapter import read_ranker
    from export.saved_model import write_saved_model
    from export.signatures import LiveModel

    _announce_download(preset)
    run.mkdir(parents=True)
    shutil.copyfile(preset / "config.yaml", run / "config.yaml")
    if locations.tagger_of(preset):
        # A model.keras would be another copy of the encoder.
        model = read_ranker(preset)
        shutil.copyfile(preset / locations.ADAPTER, run / locations.ADAPTER)
    else:
        model = read_tagger(preset)
        write_keras_file(model, run / "model.keras")
    card = json.loads((preset / CARD).read_bytes())
    rows = trained_on.read(preset / Path(locations.TRAINED_ON).name)
    write_saved_model(LiveModel(model), run / "export" / "1", card["data"], card["metrics"], rows)


def _announce_download(preset: Path) -> None:
    backbone = read_settings((locations.tagger_of(preset) or preset) / "config.yaml")["backbone"]
    if hub.needs_download(backbone):
        size = read_sizes(preset).download_gb
        _log.info("Downloading %s once from the Hugging Face hub: %s GB.", backbone, size)


def main(preset: str, run: str) -> int:
    try:
        assemble(Path(preset), Path(run))
    except (UserError, OSError) as error:
        print(error)
        return command_line.USER_MISTAKE
    return 0


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__, ARGUMENTS)
