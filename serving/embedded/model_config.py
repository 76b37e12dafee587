"""TF Serving's `models.config`: which models to serve, and which of their versions."""

from collections.abc import Collection, Sequence
from pathlib import Path

from google.protobuf import text_format
from tensorflow_serving.config.model_server_config_pb2 import ModelConfig, ModelServerConfig

from configs.errors import UserError
from corpora.files import read_lines


def model_entry(name: str, base_path: Path | str) -> ModelConfig:
    return ModelConfig(name=name, base_path=str(base_path), model_platform="tensorflow")


def to_text(models: Sequence[ModelConfig]) -> str:
    config = ModelServerConfig()
    config.model_config_list.config.extend(models)
    return str(text_format.MessageToString(config, as_utf8=True))


def read_models(path: Path) -> list[ModelConfig]:
    try:
        models = list(
            text_format.Parse(
                "".join(read_lines(path, "utf-8")), ModelServerConfig()
            ).model_config_list.config
        )
    except text_format.ParseError as error:
        raise UserError(f"{path}, line {error.GetLine()}: not a ModelServerConfig: {error}") from error
    names = [model.name for model in models]
    if not all(names) or len(set(names)) != max(len(names), 1):
        raise UserError(f"{path}: model_config_list needs one or more configs, each with a name of its own.")
    for model in models:
        if not Path(model.base_path).is_absolute():
            raise UserError(
                f"{path}: the base_path of {model.name!r} must be absolute, as TF Serving requires."
            )
    return models


def wanted(model: ModelConfig, versions: Collection[int]) -> list[int]:
    """Returns those of the `versions` that the model's policy serves, the highest first."""
    policy, ordered = model.model_version_policy, sorted(versions, reverse=True)
    if policy.HasField("all"):
        return ordered
    if policy.HasField("specific"):
        return [version for version in ordered if version in policy.specific.versions]
    return ordered[: policy.latest.num_versions or 1]
