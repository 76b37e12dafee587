"""Real strings, from clones of public repositories."""

import collections
import os
import random
import sys
from pathlib import Path

from benchmarks.platforms.tool import Case, Tool
from configs.reading import PLAIN
from corpora import localisation
from corpora.segments import Segment

_LANGUAGES = 6
# The share of strings whose source has no code. Programs often show those without formatting them.
_PLAIN_SHARE = 0.15
_MOST = 1_500
# For a tool's `files`: German, French, Japanese, Polish and Russian, among a few others.
SOME_LANGUAGES = "[dfjpr][aelru]"


def real(tool: Tool, rng: random.Random) -> list[Case]:
    """Returns translated strings, but no plural forms, in the languages that have the most with codes."""
    coded: dict[str, list[Segment]] = collections.defaultdict(list)
    plain: dict[str, list[Segment]] = collections.defaultdict(list)
    for path in _files(tool):
        for segment in localisation.segments(path, PLAIN):
            if segment.translation.strip() and not segment.details.plural:
                (coded if tool.code.search(segment.source) else plain)[segment.details.language].append(
                    segment
                )
    languages = sorted(coded, key=lambda language: (-len(coded[language]), language))[:_LANGUAGES]
    chosen = _some([segment for language in languages for segment in coded[language]], _MOST, rng)
    others = [segment for language in languages for segment in plain[language]]
    chosen += _some(others, round(len(chosen) * _PLAIN_SHARE), rng)
    return [
        Case(f"s{number}", segment.source, segment.translation, segment.details.language)
        for number, segment in enumerate(chosen)
    ]


def _some(segments: list[Segment], most: int, rng: random.Random) -> list[Segment]:
    return rng.sample(segments, min(most, len(segments)))


def _files(tool: Tool) -> list[Path]:
    root = os.environ.get("POSTEDIT_REPOSITORIES")
    found = {pattern: sorted(Path(root).glob(pattern)) if root else [] for pattern in tool.files}
    if lacking := [pattern for pattern, paths in found.items() if not paths]:
        sys.exit(f"Set POSTEDIT_REPOSITORIES to a folder that holds {lacking[0]}.")
    return [path for paths in found.values() for path in paths]
