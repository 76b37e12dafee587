"""The flags that `postedit check`, `review` and `apply` share, and the project that they describe."""

import dataclasses
import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from absl import flags

from configs import command_line, reading
from configs.errors import UserError, suggestion
from configs.limits import LIKELY_WRONG
from postedit.checking import settings_file
from postedit.checking.settings_file import Settings
from serving import locations

if TYPE_CHECKING:
    from postedit.checking.baseline import Baseline
    from postedit.checking.rules import Rules
    from postedit.checking.scores import Scorer
    from postedit.checking.sorting import Skipped

_log = logging.getLogger("postedit")


class Project(NamedTuple):
    files: list[Path]
    reading: reading.Reading
    rules: "Rules"
    baseline: "Baseline"
    model: str
    cache: Path | None
    # The only ones to check, if any are named.
    languages: Sequence[str] = ()
    skipped: Sequence["Skipped"] = ()

    def scorer(self) -> "Scorer | None":
        from postedit.checking.scores import Scorer

        is_wanted = self.model != "none" and "meaning" not in self.rules.skipped
        return Scorer(self.model, self.cache) if is_wanted else None


def define_files(values: flags.FlagValues) -> None:
    """Defines the flags that `configured` reads."""
    text = f"The settings; else the nearest {settings_file.NAME}, at PATH or above."
    flags.DEFINE_string("config", None, text, flag_values=values)
    text = "The file of accepted findings; else postedit-baseline.jsonl."
    flags.DEFINE_string("baseline", None, text, flag_values=values)
    reading.define(values)


def define(values: flags.FlagValues) -> None:
    def text(name: str, default: str | None, meaning: str) -> None:
        flags.DEFINE_string(name, default, meaning, flag_values=values)

    def several(name: str, meaning: str) -> None:
        flags.DEFINE_multi_string(name, [], f"{meaning} Repeatable.", flag_values=values)

    text("model", locations.DEFAULT_TAGGER, f"A tagger: {command_line.MODEL}; or none, for the plain rules.")
    text("glossary", None, "A TBX file or a table of required and forbidden terms.")
    text("cache_dir", None, "Where scores are cached; else in your cache folder. With none, they are not.")
    several("exclude", "A pattern of files or folders to leave out.")
    several("language", "A language to check; the others are left out.")
    several("keep", "A term that stays in the source's language.")
    several("dictionaries", "A folder of Hunspell dictionaries, to look in before the system's.")
    several("skip_check", "A rule to switch off.")
    several("fail_on", "A rule whose notes are to be findings.")
    flags.DEFINE_float(
        "error_threshold", LIKELY_WRONG, "The error_probability that makes a finding.", 0, 1, values
    )
    define_files(values)


def project(values: flags.FlagValues, names: Sequence[str], with_notes: bool = True) -> Project:
    """A flag takes the place of the file's setting."""
    from postedit.checking import discovery

    folder = _common_folder(names)
    settings = _settings(values, folder)
    how, paths = _reading(values, settings), _paths(names, settings)
    languages = _listed(values.language)
    files, skipped = discovery.find(paths, how, values.exclude, languages)
    if not files and (failed := [one for one in skipped if one.fails]):
        raise UserError("\n".join(f"{one.path}: {one.reason}" for one in failed))
    cache = Path(values.cache_dir or locations.cache_folder() / "scores")
    return Project(
        files,
        how,
        _rules(values, how, settings, with_notes),
        _baseline(values, settings, folder, home=Path.cwd()),
        values.model,
        None if values.cache_dir == "none" else cache,
        languages,
        skipped,
    )


def configured(values: flags.FlagValues, folder: Path) -> tuple[reading.Reading, "Baseline"]:
    """Returns how the files of the project that holds `folder` are read, and its baseline."""
    folder = _common_folder([str(folder)])
    settings = _settings(values, folder)
    return _reading(values, settings), _baseline(values, settings, folder, home=folder)


def _common_folder(names: Sequence[str]) -> Path:
    """Settings are looked for from here, so that they do not depend on the working folder."""
    common = Path(os.path.commonpath([os.path.normpath(Path(name).absolute()) for name in names or ["."]]))
    return common if common.is_dir() else common.parent


def _settings(values: flags.FlagValues, folder: Path) -> Settings:
    file = Path(values.config) if values.config else settings_file.nearest(settings_file.NAME, folder)
    if not file and (misnamed := settings_file.nearest("postedit.yml", folder)):
        raise UserError(f"{misnamed}: is not read under this name. Rename it to {settings_file.NAME}.")
    return settings_file.read(file, values) if file else Settings()


def _reading(values: flags.FlagValues, settings: Settings) -> reading.Reading:
    return dataclasses.replace(reading.from_flags(values), root=settings.folder, syntaxes=settings.syntaxes)


def _paths(names: Sequence[str], settings: Settings) -> list[Path]:
    """The project's own folder stands for the `paths` of its settings."""
    paths: list[Path] = []
    for path in map(Path, names or [os.path.relpath(settings.folder or ".")]):
        if settings.paths and path.resolve() == settings.folder:
            paths += map(Path, settings.paths)
            if names:
                _log.info("Keeping to the paths of %s: %s.", settings_file.NAME, ", ".join(settings.paths))
        else:
            paths.append(path)
    return paths


def _baseline(values: flags.FlagValues, settings: Settings, folder: Path, home: Path) -> "Baseline":
    """A project without settings keeps it wherever it was first written, and a new one goes into `home`."""
    from postedit.checking.baseline import DEFAULT_NAME, Baseline

    if values.baseline:
        return Baseline(Path(values.baseline))
    own = (settings.folder or home) / DEFAULT_NAME
    if settings.folder or (own.exists() and folder.is_relative_to(home)):
        return Baseline(Path(os.path.relpath(own)))
    return Baseline(settings_file.nearest(DEFAULT_NAME, folder) or Path(os.path.relpath(own)))


def _rules(values: flags.FlagValues, how: reading.Reading, settings: Settings, with_notes: bool) -> "Rules":
    from corpora.checks import RULES
    from corpora.checks.rule import Level
    from corpora.checks.terms import Terms
    from postedit.checking.rules import Rules

    skipped = _known_rules("--skip_check", _listed(values.skip_check))
    failing = _known_rules("--fail_on", _listed(values.fail_on))
    _known_rules(f"{settings_file.NAME}: ignore", [rule for one in settings.ignored for rule in one.rules])
    if not with_notes:
        skipped += [name for name, rule in RULES.items() if rule.level is Level.NOTE and name not in failing]
    if not 0 <= values.error_threshold <= 1:
        raise UserError("--error_threshold takes a number from 0 to 1.")
    if lost := [folder for folder in values.dictionaries if not Path(folder).is_dir()]:
        raise UserError(f"--dictionaries {lost[0]}: no such folder.")
    glossary = None
    if values.glossary:
        from corpora.checks.glossary_files import read_glossary

        glossary = read_glossary(Path(values.glossary), how)
    kept = tuple(term.strip() for term in values.keep if term.strip())
    terms = Terms(glossary, kept, tuple(map(Path, values.dictionaries)))
    return Rules(skipped, failing, terms, values.error_threshold, settings.ignored, settings.folder)


def _listed(given: Iterable[str]) -> list[str]:
    return [name.strip() for names in given for name in names.split(",")]


def _known_rules(place: str, names: list[str]) -> list[str]:
    from corpora.checks import RULES

    if unknown := [name for name in names if name not in RULES]:
        raise UserError(f"{place} {unknown[0]}: no such rule. {suggestion(unknown[0], RULES)}")
    return names
