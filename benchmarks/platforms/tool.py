"""What the comparison needs of a platform's tool."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    # Such as `s12`. It is part of the id of every finding on the string.
    key: str
    source: str
    translation: str
    language: str


class Verdict(NamedTuple):
    # Why the tool rejects the translation or throws on it, or nothing.
    refusal: str
    # What it shows, for every count that it was given. A value is spelled as `VALUE` finds it.
    shown: str = ""
    source_shown: str = ""


VALUE = re.compile(r"⟦[^⟦⟧]*⟧")


class Tool(NamedTuple):
    name: str
    # Patterns of the files of real translations, below $POSTEDIT_REPOSITORIES.
    files: Sequence[str]
    # Finds what is syntax in a text. Mutations aim at it, and the rest must be shown as typed.
    code: re.Pattern[str]
    # Texts that mean something on the platform, for mutations to put in.
    signs: Sequence[str]
    # Lays out a project in an empty folder, and returns the file of each language.
    write: Callable[[Path, Sequence[Case]], dict[str, Path]]
    # Gives the tool's verdict on each case, as it stands in the folder's files.
    run: Callable[[Path, Sequence[Case]], list[Verdict]]
    # Whether a verdict shows the case's translation as typed. The default is `showing.is_as_typed`.
    is_as_typed: Callable[[Case, Verdict], bool] | None = None
