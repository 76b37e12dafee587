"""The flags that `postedit check` and `postedit review` share, and `postedit.yaml`, which can hold them."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from absl import flags

from configs import command_line, reading
from configs.errors import UserError, suggestion
from configs.limits import LIKELY_WRONG
from serving import locations

if TYPE_CHECKING:
    from postedit.checking.baseline import Baseline
    from postedit.checking.rules import Rules
    from postedit.checking.scores import Scorer

FILE = "postedit.yaml"
_PATHS = ("paths", "glossary", "baseline", "cache_dir", "source_file")
_KEYS = (
    *_PATHS,
    "model",
    "exclude",
    "skip_check",
    "fail_on",
    "error_threshold",
    "source_language",
    "target_language",
    "encoding",
)


class Project(NamedTuple):
    files: list[Path]
    reading: reading.Reading
    rules: "Rules"
    baseline: "Baseline"
    model: str
    cache: Path | None

    def scorer(self) -> "Scorer | None":
        from postedit.checking.scores import Scorer

        is_wanted = self.model != "none" and "meaning" not in self.rules.skipped
        return Scorer(self.model, self.cache) if is_wanted else None


def define(values: flags.FlagValues) -> None:
    def text(name: str, default: str | None, meaning: str) -> None:
        flags.DEFINE_string(name, default, meaning, flag_values=values)

    def several(name: str, meaning: str) -> None:
        flags.DEFINE_multi_string(name, [], f"{meaning} Repeatable.", flag_values=values)

    text(
        "model",
        locations.DEFAULT_TAGGER,
        f"A tagger: {command_line.MODEL}; or none, for the plain checks alone.",
    )
    text("glossary", None, "A TBX file or a table of required and forbidden terms.")
    text("baseline", None, "The file of accepted findings; else postedit-baseline.jsonl.")
    text("cache_dir", None, "Where scores are cached; else in your cache folder. With none, they are not.")
    text("config", None, f"The settings; else the nearest {FILE}, here or above.")
    several("exclude", "A pattern of files or folders to leave out.")
    several("skip_check", "A rule to switch off.")
    several("fail_on", "A rule whose notes are to be findings.")
    flags.DEFINE_float(
        "error_threshold", LIKELY_WRONG, "The error_probability that makes a finding.", 0, 1, values
    )
    reading.define(values)


def project(values: flags.FlagValues, names: tuple[str, ...]) -> Project:
    """A flag takes the place of the file's setting."""
    from postedit.checking import discovery
    from postedit.checking.baseline import DEFAULT_NAME, Baseline

    nearest = (folder / FILE for folder in (Path.cwd(), *Path.cwd().parents))
    file = Path(values.config) if values.config else next(filter(Path.exists, nearest), None)
    paths = _apply(file, values) if file else []
    if not (paths := list(names) or paths):
        raise UserError(f"PATH is missing. Give files or folders, or list them as paths in {FILE}.")
    how = reading.from_flags(values)
    if not (files := discovery.files(list(map(Path, paths)), how, values.exclude)):
        raise UserError(
            f"{', '.join(paths)}: no translations were found. See docs/formats.md for how files are named."
        )
    baseline = Path(values.baseline or os.path.relpath((file.parent if file else Path()) / DEFAULT_NAME))
    cache = (
        None if values.cache_dir == "none" else Path(values.cache_dir or locations.cache_folder() / "scores")
    )
    return Project(files, how, _rules(values, how), Baseline(baseline), values.model, cache)


def _rules(values: flags.FlagValues, how: reading.Reading) -> "Rules":
    from corpora.checks import RULES
    from corpora.checks.terms import Terms
    from postedit.checking.rules import Rules

    lists = {
        name: [rule.strip() for own in getattr(values, name) for rule in own.split(",")]
        for name in ("skip_check", "fail_on")
    }
    for name, given in lists.items():
        if unknown := [rule for rule in given if rule not in RULES]:
            raise UserError(f"--{name} {unknown[0]}: no such rule. {suggestion(unknown[0], RULES)}")
    if not 0 <= values.error_threshold <= 1:
        raise UserError("--error_threshold takes a number from 0 to 1.")
    glossary = None
    if values.glossary:
        from corpora.checks.glossary_files import read_glossary

        glossary = read_glossary(Path(values.glossary), how)
    return Rules(lists["skip_check"], lists["fail_on"], Terms(glossary), values.error_threshold)


def _apply(file: Path, values: flags.FlagValues) -> list[str]:
    """Sets the flags that were not given, and returns the file's `paths`. Paths in it are relative to it."""
    from configs.loading import read_yaml

    settings, paths = read_yaml(file), []
    for key, value in settings.items():
        if (key := key.replace("-", "_")) not in _KEYS:
            raise UserError(f"{file}: unknown setting {key!r}. {suggestion(key, _KEYS)}")
        listed = value if isinstance(value, list) else [value]
        takes_several = key == "paths" or isinstance(values[key].value, list)
        if not all(isinstance(one, str) for one in listed) or (len(listed) != 1 and not takes_several):
            raise UserError(f"{file}: {key} takes {'a list of names' if takes_several else 'one value'}.")
        if (key in _PATHS and listed != ["none"]) or (key == "model" and (file.parent / listed[0]).is_dir()):
            listed = [os.path.relpath(file.parent / one) for one in listed]
        if key == "paths":
            paths = listed
        elif not values[key].present:
            try:
                values[key].parse(listed if takes_several else listed[0])
            except flags.Error as error:
                raise UserError(f"{file}: {key}: {error}") from error
    return paths
