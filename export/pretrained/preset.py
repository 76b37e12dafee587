"""Joins a preset's adapter to its backbone, and writes the RUN that is then cached. A first use calls this.

usage: python -m export.pretrained.preset PRESET RUN

A mistake is reported on standard output, for the caller to pass on.
"""

import json
import shutil
from pathlib import Path

from absl import flags

from configs import command_line
from configs.errors import UserError

ARGUMENTS = ["PRESET", "RUN"]
FLAGS = flags.FlagValues()


def assemble(preset: Path, run: Path) -> None:
    from export.pretrained.adapter import on_backbone, read_adapter
    from export.pretrained.backbone import read_backbone
    from export.saved_model import write_saved_model
    from export.signatures import LiveModel

    adapter = read_adapter(preset)
    model = on_backbone(adapter.config, read_backbone(adapter.config.backbone, adapter.config.layers))
    if misfit := adapter.misfit(model):
        raise UserError(f"the preset {preset.name} {misfit}")
    adapter.assign(model.learned_variables)
    model.transformer.merge()
    shutil.copytree(preset, run, copy_function=shutil.copyfile)
    data, metrics = (json.loads((preset / name).read_bytes()) for name in ("data.json", "metrics.json"))
    model.save(run / "model.keras")
    write_saved_model(LiveModel(model), run / "export" / "1", data, metrics["dev"])


def main(preset: str, run: str) -> int:
    try:
        assemble(Path(preset), Path(run))
    except (UserError, OSError) as error:
        print(error)
        return command_line.USER_MISTAKE
    return 0


if __name__ == "__main__":
    command_line.run(main, FLAGS, __doc__, ARGUMENTS)
