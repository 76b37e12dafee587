"""Finds and opens the Hunspell dictionaries that the user has. None ships with postedit."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from corpora import languages

_OF_THE_SYSTEM = (
    "~/Library/Spelling",
    "~/.local/share/hunspell",
    "/Library/Spelling",
    "/usr/local/share/hunspell",
    "/usr/share/hunspell",
    "/usr/share/myspell",
)


def find(language: str, folders: Sequence[Path]) -> Path | None:
    """Returns the `.dic` file of a language. Another region's will do, unless that has another script."""
    from babel.core import get_global

    base, wanted = languages.base(language), languages.normalised(language)
    region = get_global("likely_subtags").get(base, "").rpartition("_")[2]
    is_usual = languages.script(wanted) == languages.script(base)
    preferred = [wanted, base, f"{base}-{region}"] if is_usual else [wanted]
    found: dict[str, Path] = {}
    for file in _files(folders):
        found.setdefault(languages.normalised(file.stem), file)
    return next((found[code] for code in preferred if code in found), None)


def speller(file: Path) -> Callable[[str], bool]:
    """Returns what tells whether the dictionary has a word."""
    import hunspell

    dictionary = hunspell.Hunspell(file.stem, hunspell_data_dir=str(file.parent))

    def knows(word: str) -> bool:
        try:
            return bool(dictionary.spell(word))
        except UnicodeError:
            # The dictionary's encoding lacks one of the letters.
            return False

    return knows


def _files(folders: Sequence[Path]) -> Iterator[Path]:
    """Hunspell itself looks in the folders of DICPATH."""
    named = filter(None, os.environ.get("DICPATH", "").split(os.pathsep))
    for folder in (*folders, *map(Path, named), *(Path(name).expanduser() for name in _OF_THE_SYSTEM)):
        yield from (file for file in sorted(folder.glob("*.dic")) if file.with_suffix(".aff").is_file())
