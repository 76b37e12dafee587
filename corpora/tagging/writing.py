"""Checks where a command's output goes, and writes tags and reports there."""

import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from corpora.files import replacing
from corpora.tables import json_lines

TAG_ENDINGS = (".jsonl", ".tags", ".hter")


def write_tags(records: Iterable[Mapping[str, Any]], path: Path) -> None:
    with replacing(path) as scratch, scratch.open("wb") as stream:
        if path.suffix.lower() == ".tags":
            stream.writelines(f"{' '.join(record['tags'])}\n".encode() for record in records)
        elif path.suffix.lower() == ".hter":
            stream.writelines(f"{record['hter']:.6f}\n".encode() for record in records)
        else:
            json_lines.write(records, stream)


def write_json(value: Mapping[str, Any], path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(without_nan(value), indent=2) + "\n", encoding="utf-8")


def without_nan(value: Any) -> Any:
    """JSON has no NaN, so an undefined metric is null."""
    if isinstance(value, Mapping):
        return {key: without_nan(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [without_nan(item) for item in value]
    return None if isinstance(value, float) and math.isnan(value) else value
