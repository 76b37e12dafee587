"""The MQM ratings of Bio-MQM and of Google, split by document."""

import collections
import json
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from corpora.segments import Corpus
from corpora.tagging import mqm
from trainers.material.sources import fetch, matching

SPLITS = ("train", "dev", "test")
# DEMETR, on which the shipped tagger is measured, takes its Chinese sources from this set.
_NEVER_TRAINED_ON = "news21/zh-en"


def read_rated() -> dict[str, list[Corpus]]:
    """Returns for each of SPLITS a corpus for each set and pair, named as in `bio/de-en`."""
    corpora = [Corpus(name, list(mqm.segments(own)), False) for name, own in (_bio() | _google()).items()]
    # A source that stands in several documents goes with the most withheld of them.
    split_of: dict[str, int] = collections.defaultdict(int)
    for corpus in corpora:
        for segment in corpus.segments:
            split_of[segment.source] = max(split_of[segment.source], _split(corpus.name, segment.document))
    return {
        split: [
            part
            for c in corpora
            if (part := c.having(s for s in c.segments if split_of[s.source] == i)).segments
        ]
        for i, split in enumerate(SPLITS)
    }


def _split(name: str, document: str) -> int:
    lot = zlib.crc32(document.encode()) % 100
    if name == _NEVER_TRAINED_ON:
        return 1 + lot % 2
    return 0 if lot < 82 else 1 if lot < 92 else 2


def _bio() -> dict[str, list[mqm.Rating]]:
    ratings = collections.defaultdict(list)
    for name in matching("bio-mqm/*"):
        for row in json.loads(fetch(name).read_text(encoding="utf-8-sig")):
            found = [
                (side, row[key], error)
                for side, key in (("source", "source"), ("translation", "target"))
                for error in row[f"{key}_errors"]
            ]
            # Some offsets do not belong to their text.
            if all(text[e["startIndex"] : e["endIndex"] + 1] == e["term"] for _, text, e in found):
                marks = [
                    mqm.Mark(
                        f"{error['error_category']}/{error['error_subcategory']}",
                        error["severity"].lower(),
                        side,
                        error["startIndex"],
                        error["endIndex"] + 1,
                    )
                    for side, _, error in found
                ]
                pair = Path(name).parent.name.replace("2", "-")
                ratings[f"bio/{pair}"].append(mqm.Rating(row["source"], row["target"], marks, row["DOC_ID"]))
    return ratings


def _google() -> dict[str, list[mqm.Rating]]:
    tables = {}
    for name in matching("google-mqm/*"):
        pair = Path(name).parent.name
        tables[f"ted/{pair[:2]}-{pair[2:]}"] = fetch(name).read_bytes()
    for name in matching("wmt-qe-2022/*"):
        with tarfile.open(fetch(name)) as archive:
            [member] = [m for m in archive if m.name.endswith(".tsv") and "/." not in m.name]
            pair, _, year = Path(name).name.partition("-train-")
            tables[f"news{year[2:4]}/{pair}"] = archive.extractfile(member).read()  # type: ignore[union-attr]
    return {name: list(mqm.from_rows(_rows(table.decode()))) for name, table in tables.items()}


def _rows(table: str) -> Iterator[mqm.Row]:
    for line in filter(None, table.split("\n")[1:]):
        system, document, _, _, rater, source, translation, category, severity, *_ = line.split("\t")
        yield mqm.Row(source, translation, category, severity.strip().lower(), f"{system} {rater}", document)
