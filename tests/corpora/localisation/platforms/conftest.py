import shutil
from pathlib import Path

import pytest

from configs.reading import PLAIN
from corpora import localisation
from corpora.corrections import writing
from corpora.corrections.records import Correction
from postedit.checking.rules import Rules


class File:
    """A localisation file, as `check` and `apply` meet it."""

    def __init__(self, path):
        self.path = path

    @property
    def text(self):
        return self.path.read_bytes().decode()

    @property
    def segments(self):
        return {segment.id: segment for segment in localisation.segments(self.path, PLAIN)}

    @property
    def texts(self):
        return {name: (own.source, own.translation) for name, own in self.segments.items()}

    def findings(self, notes=False):
        found = Rules().file_findings(localisation.read(self.path, PLAIN))
        return [f"{one.segment.id} {one.rule}: {one.message}" for one in found if one.is_note == notes]

    def correct(self, texts, overrules=False):
        """Returns why each refused text was refused."""
        segments = self.segments
        rows = [
            Correction("row", name, segments[name].source, [segments[name].translation], text, overrules)
            for name, text in texts.items()
        ]
        results = writing.write(writing.plan(self.path, PLAIN, rows))
        return {one.correction.id: one.refusal.message for one in results if one.refusal}


@pytest.fixture(scope="session")
def put_in():
    def put_file(folder, name, content):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return File(path)

    return put_file


@pytest.fixture
def put(put_in, tmp_path):
    return lambda name, content: put_in(tmp_path, name, content)


@pytest.fixture(scope="session")
def needs():
    def skip_without(*programs):
        for program in programs:
            if not shutil.which(program) and not Path(program).is_file():
                pytest.skip(f"{program} is not installed")

    return skip_without
