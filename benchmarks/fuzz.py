"""Feeds a reader damaged copies of the test samples. It must answer, or refuse with a `UserError`.

usage: python -m benchmarks.fuzz xliff|tmx|po|apps|weblate|table|wmt [SECONDS] [SEED]

A localisation file that reads must also take notes, and then read the same. Of the apps' files, a
translation or its source is damaged, and every string is corrected. SECONDS are processor time.
"""

import contextlib
import logging
import random
import re
import signal
import sys
import tempfile
import time
from pathlib import Path

from configs.errors import UserError
from configs.reading import PLAIN
from corpora import checks, histories, localisation
from corpora.corrections.records import Correction
from corpora.corrections.writing import plan
from corpora.tagging.reading import EXAMPLE, read_corpus

_SAMPLES = Path(__file__).parents[1] / "tests/samples"
_PATTERNS = {"xliff": "*.*xl*f", "tmx": "*.tmx", "po": "*.po", "weblate": "*.json"}
READERS = (*_PATTERNS, "apps", "table", "wmt")
_TOKEN = re.compile(rb"""<[^<>]*>|"[^"\n]*"|\w+|\s+|.""", re.DOTALL)
_ELEMENT = re.compile(rb"(?=(<([\w:-]+)(?:[^<>]*/>|[ >].*?</\2>)))", re.DOTALL)
_ODD_SIGNS = [b"", b"\0", b"\xff", b"\r", b"\n", b"\t", b'"', b"\\", b"#~", b"#", b"&#13;", b"<!---->"]
_ODD_VALUES = [
    b'""',
    b"null",
    b"[]",
    b"{}",
    b"-1",
    b"1e999",
    b"9" * 5000,
    b'"\\ud800"',
    b"\\777",
    b"*a",
    b"&a",
]
_ODD_ENCODINGS = [b"utf-7", b"hex", b"idna", b"utf-32"]
_ODD = _ODD_SIGNS + _ODD_VALUES + _ODD_ENCODINGS + [sign.encode() for sign in "\ufeff\u2028²٣\x85"]
_HANG_SECONDS = 5


def samples(reader: str) -> list[tuple[str, bytes]]:
    if reader in _PATTERNS:
        return [(path.name, path.read_bytes()) for path in sorted(_SAMPLES.glob(_PATTERNS[reader]))]
    if reader == "apps":
        files = sorted(path for path in (_SAMPLES / "apps").rglob("*") if localisation.format_of(path))
        return [(str(path.relative_to(_SAMPLES)), path.read_bytes()) for path in files]
    if reader == "wmt":
        return [("a.mt", b"x y\nz\n"), ("a.tags", b"OK BAD\nOK BAD OK\n"), ("a.hter", b"0.5\n1\n")]
    lines = b"".join(EXAMPLE.read_bytes().splitlines(keepends=True)[:4])
    record = b'{"id": 1, "source": "a 1", "translation": "b", "post_edit": null}\n'
    return [("a.tsv", lines), ("a.csv", b"Title\n" + lines.replace(b"\t", b";")), ("a.jsonl", record * 2)]


def damaged(data: bytes, rng: random.Random) -> bytes:
    """Moves whole elements as well as tokens, so that many XML files stay well-formed."""
    for _ in range(rng.choice([1, 1, 2, 5])):
        elements = [found.span(1) for found in _ELEMENT.finditer(data)] if rng.random() < 0.6 else []
        spans = elements or [found.span() for found in _TOKEN.finditer(data)] or [(0, 0)]
        start, end = rng.choice(spans)
        other = data[slice(*rng.choice(spans))][:3000]
        new = rng.choice([b"", other, data[start:end] + other, rng.choice(_ODD), data[start:end][:50] * 40])
        data = data[:start] + new + data[end:]
    return data


def read(path: Path) -> None:
    if path.suffix == ".json":
        histories.import_trails([path], PLAIN)
        return
    if localisation.format_of(path) is localisation.xliff.FORMAT:
        with contextlib.suppress(UserError):
            histories.import_trails([path], PLAIN)
    segments = read_corpus(path).segments
    notes = [(segment.id, f"{len(checks.failed_checks(segment))} ü<.") for segment in segments]
    if (own := localisation.format_of(path)) and own.with_notes:
        try:
            noted = b"".join(own.with_notes(path, PLAIN, lambda _: notes[0][1]))
            path.write_bytes(noted)
            assert read_corpus(path).segments == segments
        except UserError as error:
            raise AssertionError("It was read, and then refused.") from error


def correct(folder: Path) -> None:
    for path in sorted(filter(localisation.format_of, folder.rglob("*"))):
        if (pairing := localisation.pairing(path, PLAIN)) and pairing.is_source:
            continue
        segments = localisation.read(path, PLAIN).segments
        rows = [Correction("row", s.id, s.source, [s.translation], f"ü'{s.source}") for s in segments]
        if content := plan(path, PLAIN, rows).content:
            path.write_bytes(content)
            try:
                localisation.read(path, PLAIN)
            except UserError as error:
                raise AssertionError("It was corrected, and then refused.") from error


def fuzz(reader: str, folder: Path, seed: int, seconds: float, most: int = sys.maxsize) -> tuple[int, int]:
    """Returns how many files were tried and how many refused. A file that raises is left in `folder`."""
    rng, clean, end = random.Random(seed), samples(reader), time.process_time() + seconds
    tried = refused = 0
    (folder / "a.src").write_bytes(b"a\nb\n")
    while time.process_time() < end and tried < most:
        name, data = rng.choice(clean)
        # The files of one app, or of one prefix, are read together.
        together = Path(*Path(name).parts[:2]) if reader == "apps" else Path()
        for other, content in clean if reader in ("apps", "wmt") else ():
            if Path(other).is_relative_to(together):
                (folder / other).parent.mkdir(parents=True, exist_ok=True)
                (folder / other).write_bytes(content)
        (folder / name).write_bytes(damaged(data, rng))
        signal.setitimer(signal.ITIMER_VIRTUAL, _HANG_SECONDS)
        try:
            if reader == "apps":
                correct(folder / together)
            else:
                read(folder / name)
        except UserError:
            refused += 1
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        tried += 1
    return tried, refused


def main(reader: str, seconds: str = "600", seed: str = "0") -> None:
    logging.disable()
    folder = Path(tempfile.mkdtemp())
    print(f"Working in {folder}. A hang ends the process with SIGVTALRM.", flush=True)
    tried, refused = fuzz(reader, folder, int(seed), float(seconds))
    print(f"{reader}: {tried:,} files, {refused:,} refused, no fault")


if __name__ == "__main__":
    main(*sys.argv[1:])
