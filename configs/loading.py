"""Turns `--config`, `--set` and `--seed` into a checked config, and a config into YAML."""

import dataclasses
import math
import typing
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import yaml

from configs.errors import UserError, suggestion
from configs.limits import FORMAT_VERSION

Config = TypeVar("Config")


def resolve(
    named: Mapping[str, Config], choice: str | Path, settings: Sequence[str] = (), seed: int | None = None
) -> Config:
    """Returns the named config or the one in a YAML file, with `KEY=VALUE` settings and the seed on top.

    A file may leave keys out; they keep the values of `named["default"]`.
    """
    if choice in named:
        config = named[str(choice)]
    elif Path(choice).is_file():
        config = updated(named["default"], read_settings(Path(choice)), str(choice))
    else:
        raise UserError(f"--config {choice}: no such config or file. {suggestion(str(choice), named)}")
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise UserError(f"--set {setting}: write it as KEY=VALUE.")
        config = updated(config, {key.strip(): value.strip()}, f"--set {setting}")
    return config if seed is None else updated(config, {"seed": seed}, "--seed")


def updated(config: Config, values: Mapping[str, object], origin: str) -> Config:
    """Returns `config` with `values` in place; `origin` says in a message where they came from."""
    fields = {field.name: field for field in dataclasses.fields(config)}  # type: ignore[arg-type]
    changes = {}
    for key, value in values.items():
        if key not in fields:
            raise UserError(f"{origin}: unknown config key {key!r}. {suggestion(str(key), fields)}")
        changes[key] = _checked(fields[key], str(value), origin)
    return dataclasses.replace(config, **changes)  # type: ignore[type-var]


def to_yaml(config: Any) -> str:
    return yaml.safe_dump({"format_version": FORMAT_VERSION, **dataclasses.asdict(config)}, sort_keys=False)


def read_settings(path: Path) -> dict[str, str]:
    """Returns a config file's values as typed, once its format version is known to be readable."""
    try:
        values = yaml.load(path.read_bytes(), Loader=yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        raise UserError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(values, dict) or not all(isinstance(value, str) for value in values.values()):
        raise UserError(f"{path}: a config holds one `key: value` a line, with no lists or nesting.")
    check_format(values.pop("format_version", FORMAT_VERSION), path)
    return values


def check_format(version: object, path: Path) -> None:
    if str(version) != str(FORMAT_VERSION):
        raise UserError(
            f"{path}: has format version {version}, and this release reads version {FORMAT_VERSION}. "
            "Upgrade postedit."
        )


def _checked(field: dataclasses.Field[Any], text: str, origin: str) -> object:
    def refuse(wanted: str) -> UserError:
        return UserError(f"{origin}: {field.name} must be {wanted}; received {text!r}.")

    if typing.get_origin(field.type) is Literal:
        if text.lower() not in typing.get_args(field.type):
            raise refuse(f"one of {', '.join(typing.get_args(field.type))}")
        return text.lower()
    if field.type is str:
        if not text:
            raise refuse("a name or a path")
        return text
    if field.type is bool:
        if text.lower() not in ("true", "false", "yes", "no", "1", "0"):
            raise refuse("true or false")
        return text.lower() in ("true", "yes", "1")
    low, high = field.metadata["range"]
    kind = "a whole number" if field.type is int else "a number"
    wanted = f"{kind} of at least {low}" if high == math.inf else f"{kind} from {low} to {high}"
    try:
        number = int(text) if field.type is int else float(text)
    except ValueError:
        raise refuse(wanted) from None
    if not low <= number <= high or number == math.inf:
        raise refuse(wanted)
    return number
