"""Reads `postedit.yaml`, which holds a project's flags, and a few settings that have no flag."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from absl import flags

from configs.errors import UserError, suggestion

NAME = "postedit.yaml"
_PATHS = ("paths", "glossary", "baseline", "cache_dir", "source_file", "dictionaries")
_FLAGS = (
    *_PATHS[1:],
    "model",
    "exclude",
    "language",
    "keep",
    "skip_check",
    "fail_on",
    "error_threshold",
    "source_language",
    "target_language",
    "encoding",
)
_KEYS = ("paths", "syntax", "ignore", *_FLAGS)


class Ignored(NamedTuple):
    """Rules that are off for some strings. The path and the key are patterns, and an empty one fits all."""

    rules: tuple[str, ...]
    path: str = ""
    key: str = ""


class Settings(NamedTuple):
    # None where there is no file.
    folder: Path | None = None
    paths: tuple[str, ...] = ()
    # A pattern of paths, and the name of their placeholders' syntax.
    syntaxes: tuple[tuple[str, str], ...] = ()
    ignored: tuple[Ignored, ...] = ()


def nearest(name: str, folder: Path) -> Path | None:
    """Returns the file of that name in a folder or above it, as the working folder sees it."""
    found = (above / name for above in (folder, *folder.parents) if (above / name).exists())
    return next((Path(os.path.relpath(file)) for file in found), None)


def read(file: Path, values: flags.FlagValues) -> Settings:
    """Also sets those of the command's flags that were not given. Paths in the file are relative to it."""
    from configs.loading import read_yaml

    given = {key.replace("-", "_"): value for key, value in read_yaml(file).items()}
    for key, value in given.items():
        if key not in _KEYS:
            raise UserError(f"{file}: unknown setting {key!r}. {suggestion(key, _KEYS)}")
        if key in _FLAGS and key in values and not values[key].present:
            _set_flag(file, key, _names(file, key, value), values)
    return Settings(
        file.resolve().parent,
        tuple(_names(file, "paths", given.get("paths", []))),
        _syntaxes(file, given.get("syntax", {})),
        _ignored(file, given.get("ignore", [])),
    )


def _names(file: Path, key: str, value: Any) -> list[str]:
    listed = value if isinstance(value, list) else [value]
    if not all(isinstance(one, str) for one in listed):
        raise UserError(f"{file}: {key} takes a value, or a list of values.")
    is_a_folder = key == "model" and bool(listed) and (file.parent / listed[0]).is_dir()
    if (key in _PATHS and listed != ["none"]) or is_a_folder:
        return [os.path.relpath(file.parent / one) for one in listed]
    return listed


def _set_flag(file: Path, key: str, listed: list[str], values: flags.FlagValues) -> None:
    takes_several = isinstance(values[key].value, list)
    if len(listed) != 1 and not takes_several:
        raise UserError(f"{file}: {key} takes one value.")
    try:
        values[key].parse(listed if takes_several else listed[0])
    except flags.Error as error:
        raise UserError(f"{file}: {key}: {error}") from error


def _syntaxes(file: Path, value: Any) -> tuple[tuple[str, str], ...]:
    from corpora.syntaxes import table

    by_path = {"*": value} if isinstance(value, str) else value
    if not isinstance(by_path, dict) or not all(isinstance(name, str) for name in by_path.values()):
        raise UserError(f"{file}: syntax takes a name, or one for each path, as in {{locales: i18next}}.")
    for name in by_path.values():
        if reason := table.refusal(name):
            raise UserError(f"{file}: syntax: {reason}")
    return tuple(by_path.items())


def _ignored(file: Path, value: Any) -> tuple[Ignored, ...]:
    mistake = UserError(
        f"{file}: ignore takes a list of entries such as {{rule: number, key: phone_*}}, each with a rule, "
        "and a key or a path or both."
    )
    found: list[Ignored] = []
    for entry in value if isinstance(value, list) else [value]:
        if not isinstance(entry, dict) or "rule" not in entry or len(entry) < 2:
            raise mistake
        if entry.keys() - {"rule", "path", "key"}:
            raise mistake
        rules, paths, keys = (_names(file, part, entry.get(part, "")) for part in ("rule", "path", "key"))
        found += (Ignored(tuple(rules), path, key) for path in paths for key in keys)
    return tuple(found)
