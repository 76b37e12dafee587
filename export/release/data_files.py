"""Remembers where a run's data was, so that a push can look for rows to compare on. It holds no text."""

import dataclasses
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.reading import PLAIN, Reading

IN_A_RUN = ".data_files.json"


class Files(NamedTuple):
    """The names of CORPUS or TRAILS, as they were given in `folder`."""

    names: Sequence[str]
    reading: Reading = PLAIN
    votes: str | None = None
    folder: str = ""

    def absolute(self) -> Iterator[str]:
        """Both files of a pair `A+B` are made absolute. The name of a public corpus stays as it is."""
        for name in self.names:
            parts = [name] if Path(self.folder, name).exists() else name.split("+")
            is_public = name.startswith("mlqe-pe/") and not Path(self.folder, name).parent.exists()
            yield name if is_public else "+".join(str(Path(self.folder, part)) for part in parts)


def write(files: Files, path: Path) -> None:
    described = files._asdict() | {"reading": dataclasses.asdict(files.reading), "folder": str(Path.cwd())}
    path.write_text(json.dumps(described, default=str), encoding="utf-8")


def read(path: Path) -> Files:
    if not path.exists():
        return Files([])
    described = json.loads(path.read_bytes())
    return Files(**described | {"reading": Reading(**described["reading"])})
