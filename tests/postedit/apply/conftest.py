import csv
import json
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def check(command):
    return lambda *arguments: command("check", "--model=none", *arguments)


@pytest.fixture
def put():
    """Writes a file, as JSON if its content is no text."""

    def put_file(name, content, encoding="utf-8"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        Path(name).write_bytes(text.encode(encoding))
        return Path(name)

    return put_file


@pytest.fixture
def po(put):
    def put_catalogue(*entries, encoding="UTF-8"):
        header = ("", f"Content-Type: text/plain; charset={encoding}\nLanguage: de\n")
        spelled = ([json.dumps(text, ensure_ascii=False) for text in entry] for entry in (header, *entries))
        return put("de.po", "".join(f"msgid {a}\nmsgstr {b}\n\n" for a, b in spelled), encoding)

    return put_catalogue


@pytest.fixture
def sheet():
    """Writes a review table."""

    def put_sheet(*rows, columns="id,source,translation,post_edit", name="review.csv"):
        with Path(name).open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([columns.split(","), *rows])
        return name

    return put_sheet


@pytest.fixture
def fill():
    """Types into the rows of a CSV table that have an id, and returns all of its rows."""

    def fill_cells(name, id=None, **cells):
        with Path(name).open(encoding="utf-8-sig", newline="") as stream:
            rows = [row | cells if row["id"] == id else row for row in csv.DictReader(stream)]
        with Path(name).open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        return rows

    return fill_cells
