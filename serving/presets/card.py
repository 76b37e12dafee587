"""A preset's card: its data and dev scores, and what its first use costs."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

CARD = "card.json"


class Sizes(NamedTuple):
    download_gb: float
    build_gb: float


def read_sizes(preset: Path) -> Sizes:
    return Sizes(**json.loads((preset / CARD).read_bytes())["sizes"])


def gigabytes(paths: Iterable[Path]) -> float:
    return round(sum(path.stat().st_size for path in paths if path.is_file()) / 1e9, 1)
