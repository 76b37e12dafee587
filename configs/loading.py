"""Turns `--config`, `--set` and `--seed` into a checked config, and a config into YAML."""

import dataclasses
import math
import typing
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

import yaml

from configs.errors import UserError, suggestion
from configs.limits import FORMAT_VERSION

Config = TypeVar("Config")


def resolve(
    named: Mapping[str, Config], choice: str | Path, settings: Sequence[str] = (), seed: int | None = None
) -> Config:
    """Returns the named config or the one in a YAML file, with `KEY=VALUE` settings and the seed on top.

    The keys that a file leaves out have the values that suit its model.
    """
    given: list[_Setting] = []
    if choice in named:
        config = named[str(choice)]
    elif not Path(choice).is_file():
        raise UserError(f"--config {choice}: no such config or file. {suggestion(str(choice), named)}")
    elif "format_version" in (values := read_settings(Path(choice))):
        # A stored config is complete, so it has every key whether its model reads it or not.
        del values["format_version"]
        config = updated(named["default"], values, str(choice))
    else:
        config, given = named["default"], [_Setting(*item, str(choice)) for item in values.items()]
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise UserError(f"--set {setting}: write it as KEY=VALUE.")
        given.append(_Setting(key.strip(), value.strip(), f"--set {setting}"))
    config = _chosen(config, given)
    return config if seed is None else updated(config, {"seed": seed}, "--seed")


class _Setting(NamedTuple):
    key: str
    value: str
    origin: str


def _chosen(config: Config, given: Sequence[_Setting]) -> Config:
    """A change of model brings that model's own defaults, and no setting may go unread."""
    new: Any = config
    for key, value, origin in given:
        new = updated(new, {key: value}, origin)
    keys = {setting.key for setting in given}
    new = dataclasses.replace(new, **{k: v for k, v in new.defaults_after(config).items() if k not in keys})
    for key, _, origin in given:
        if reason := new.unread().get(key):
            raise UserError(f"{origin}: {key} has no effect with {reason}. Leave it out.")
    return new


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


def read_yaml(path: Path) -> dict[str, Any]:
    """Returns a file's keys, with every value as it was typed."""
    try:
        values = yaml.load(path.read_bytes(), Loader=yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        raise UserError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(values, dict):
        raise UserError(f"{path}: must hold one `key: value` a line.")
    return values


def read_settings(path: Path) -> dict[str, str]:
    """Returns a config file's values as typed, once its format version is known to be readable."""
    values = read_yaml(path)
    if not all(isinstance(value, str) for value in values.values()):
        raise UserError(f"{path}: a config holds one `key: value` a line, with no lists or nesting.")
    check_format(values.get("format_version", FORMAT_VERSION), path)
    return values


def check_format(version: object, path: Path) -> None:
    if str(version) not in map(str, range(1, FORMAT_VERSION + 1)):
        raise UserError(
            f"{path}: has format version {version}, and this release reads up to version {FORMAT_VERSION}. "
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
