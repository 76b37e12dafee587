"""The findings that a project has accepted, one a line and sorted, so that the file diffs well."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from corpora.files import read_lines, replacing
from corpora.segments import Segment

DEFAULT_NAME = "postedit-baseline.jsonl"
# A string that a person has marked as correct is accepted under every rule.
ANY_RULE = "*"
_MOST_OF_AN_ID = 80


class Accepted(NamedTuple):
    # Relative to the baseline's own folder.
    file: str
    id: str
    rule: str
    # Of the id, the source and the translation.
    hash: str


class Baseline:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.entries: set[Accepted] = set()
        for number, line in enumerate(read_lines(path, "utf-8") if path.exists() else (), start=1):
            try:
                if line.strip():
                    self.entries.add(Accepted(**json.loads(line)))
            except (ValueError, TypeError, RecursionError):
                raise UserError(
                    f"{path}, line {number}: is no entry of a baseline. Mend or remove the line."
                ) from None

    def name_of(self, file: Path) -> str:
        return Path(os.path.relpath(file.resolve(), self.path.resolve().parent)).as_posix()

    def entry(self, file: Path, segment: Segment, rule: str) -> Accepted:
        digest = hashlib.sha256(json.dumps([segment.id, segment.source, segment.translation]).encode())
        return Accepted(self.name_of(file), segment.id[:_MOST_OF_AN_ID], rule, digest.hexdigest()[:16])

    def accepts(self, file: Path, segment: Segment, rule: str) -> bool:
        if not self.entries:
            return False
        entry = self.entry(file, segment, rule)
        return entry in self.entries or entry._replace(rule=ANY_RULE) in self.entries

    def update(self, is_outdated: Callable[[Accepted], bool], new: Iterable[Accepted]) -> None:
        self.entries = {entry for entry in self.entries if not is_outdated(entry)} | set(new)
        lines = (json.dumps(entry._asdict(), ensure_ascii=False) + "\n" for entry in sorted(self.entries))
        with replacing(self.path) as scratch:
            scratch.write_bytes("".join(lines).encode(errors="backslashreplace"))
