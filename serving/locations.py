"""Finds the SavedModel that a MODEL names."""

import json
import os
from pathlib import Path

from configs.errors import UserError
from configs.loading import check_format, read_settings

PRESETS = Path(__file__).with_name("presets")
DEFAULT_RANKER, DEFAULT_TAGGER = "multilingual-ranker", "multilingual"
SMALL_TAGGER = "multilingual-small"
# The ranker that needs no download.
SMALL_RANKER = "crowd"
ADAPTER = "adapter.safetensors"
ENCODER_WEIGHTS = "variables/variables.data-00000-of-00002"
INT8_ENCODER, INT8_DESCRIPTION = "assets.extra/int8/encoder.onnx", "assets.extra/int8/encoder.json"
INT8_OTHER_WEIGHTS = "assets.extra/int8/others"
WARM_UP = "assets.extra/tf_serving_warmup_requests"
TRAINED_ON = "assets.extra/trained_on.hashes"
MODEL_CARD = "assets.extra/model_card.json"


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path("postedit")


def versions(base_path: Path) -> dict[int, Path]:
    """Returns the folders that are named by a whole number, in rising order."""
    found = [
        path for path in base_path.glob("*") if path.name.isascii() and path.name.isdigit() and path.is_dir()
    ]
    return dict(sorted((int(path.name), path) for path in found if int(path.name) < 2**63))


def folder(model: str | Path) -> Path:
    """Returns the folder of a path or of a preset's name. A preset that is only an adapter is made whole."""
    path = stored(model)
    if (path / ADAPTER).exists() and not (path / "export").exists():
        from serving.presets.cache import cached_run

        return cached_run(path.absolute(), tagger_of(path), cache_folder() / "presets")
    return path


def tagger_of(folder: Path) -> Path | None:
    """Returns the tagger's preset, if `folder` holds the adapter of a ranker."""
    name = (folder / ADAPTER).exists() and read_settings(folder / "config.yaml").get("hter_from")
    return PRESETS / name if name else None


def is_remote(model: str | Path) -> bool:
    return str(model).startswith(("grpc://", "grpcs://"))


def preset_names() -> list[str]:
    return sorted(path.parent.name for path in PRESETS.glob("*/config.yaml"))


def is_preset(model: str | Path) -> bool:
    return str(model) in preset_names() and not Path(model).exists()


def stored(model: str | Path) -> Path:
    if is_preset(model):
        return PRESETS / model
    if not Path(model).is_dir():
        problem = "is a file" if Path(model).exists() else "no such folder"
        raise UserError(
            f"{model}: {problem}. Give a RUN folder, a SavedModel, a base path, grpc://HOST:PORT/NAME "
            f"or a preset ({', '.join(preset_names())})."
        )
    return Path(model)


def saved_model(model: str | Path) -> Path:
    """Returns the SavedModel of a RUN folder, a base path or a preset, or the SavedModel itself."""
    path = folder(model)
    if (path / "saved_model.pb").exists():
        return path
    if found := versions(path / "export") or versions(path):
        return found[max(found)]
    if (path / "unfinished").is_dir():
        raise UserError(f"{model}: this run is not finished. Repeat its training command to finish it.")
    raise UserError(f"{model}: holds no SavedModel. Give a RUN folder, a SavedModel or a base path.")


def runs_in_int8(export: Path) -> bool:
    """Whether a SavedModel has an 8-bit encoder that this process is to use."""
    return os.environ.get("POSTEDIT_INT8") != "0" and (export / INT8_ENCODER).exists()


def trained_on_file(model: str | Path) -> Path:
    """Returns the file with the hashes of a model's training rows. A preset need not be whole."""
    shipped = stored(model) / Path(TRAINED_ON).name
    return shipped if shipped.exists() else saved_model(model) / TRAINED_ON


def check_card(path: Path) -> None:
    """Refuses a SavedModel that a later release wrote. One that postedit did not write has no card."""
    if (path / MODEL_CARD).exists():
        try:
            version = json.loads((path / MODEL_CARD).read_bytes())["format_version"]
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{path / MODEL_CARD}: is damaged. Copy the model again.") from error
        check_format(version, path)
