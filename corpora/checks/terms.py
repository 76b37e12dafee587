"""What a project says of its own words."""

import dataclasses
import functools
import re
from collections.abc import Sequence
from pathlib import Path

from corpora.checks.termbase import Glossary


@dataclasses.dataclass(frozen=True)
class Terms:
    glossary: Glossary | None = None
    # The words and phrases that stay in the source's language.
    kept: Sequence[str] = ()
    # The folders of Hunspell dictionaries to look in before the system's.
    dictionaries: Sequence[Path] = ()

    def kept_in(self, text: str) -> list[str]:
        return self._kept.findall(text) if self.kept else []

    def without_kept(self, text: str) -> str:
        return self._kept.sub(" ", text) if self.kept else text

    @functools.cached_property
    def _kept(self) -> re.Pattern[str]:
        longest_first = sorted(self.kept, key=len, reverse=True)
        return re.compile(rf"(?i)(?<![a-z0-9])(?:{'|'.join(map(re.escape, longest_first))})(?![a-z0-9])")


NO_TERMS = Terms()
