"""The projects whose translators' corrections are labelled, and which of them may be trained on."""

import csv
import logging
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from configs.reading import PLAIN
from corpora import localisation
from corpora.segments import Segment

# A folder with a clone of each project, under the project's name and at its commit.
REPOSITORIES = "POSTEDIT_REPOSITORIES"
TRAIN, DEV, TEST = "train", "dev", "test"
_log = logging.getLogger("postedit")


class Project(NamedTuple):
    name: str
    use: str
    home: str
    commit: str
    licence: str
    # A pattern for the files of one `{locale}`. Without one, only the project's corrections are read.
    files: str

    def clone(self) -> Path:
        mend = (
            f"Clone {self.home} as {self.name}, check out {self.commit}, and set {REPOSITORIES} to the "
            "folder that holds it."
        )
        path = Path(os.environ.get(REPOSITORIES, ""), self.name)
        if REPOSITORIES not in os.environ or not path.is_dir():
            raise UserError(f"{path}: no such folder. {mend}")
        command = ["git", "-C", str(path), "rev-parse", "HEAD"]
        if subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip() != self.commit:
            raise UserError(f"{path}: is at another commit. {mend}")
        return path

    def readable(self, root: Path, locale: str) -> Iterator[tuple[Path, list[Segment]]]:
        """Yields a locale's files below `root`. Real projects have a few whose English file is gone."""
        for file in sorted(root.glob(self.files.format(locale=locale))):
            try:
                yield file, list(localisation.segments(file, PLAIN))
            except UserError as error:
                _log.warning("Left out %s", error)


def projects(use: str) -> list[Project]:
    """Projects that share strings, such as Mozilla's, all have the same use."""
    with Path(__file__).with_name("projects.tsv").open(encoding="utf-8", newline="") as stream:
        return [Project(**row) for row in csv.DictReader(stream, delimiter="\t") if row["use"] == use]
