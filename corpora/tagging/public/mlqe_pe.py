"""MLQE-PE (Fomicheva et al.): post-edits, direct assessments, and WMT21's critical errors."""

import dataclasses
import io
import json
import statistics
import tarfile
from collections.abc import Collection
from pathlib import Path

import scipy.special

from configs.errors import UserError, suggestion
from corpora.segments import Corpus, Segment
from corpora.tagging import wmt
from corpora.tagging.public.downloads import fetch
from corpora.tagging.respacing import as_typed

PAIRS = ("en-de", "en-zh", "et-en", "ne-en", "ro-en", "ru-en", "si-en")
CRITICAL_PAIRS = ("en-cs", "en-de", "en-ja", "en-zh")
_SPLITS = {"train": "train", "dev": "dev", "test": "test", "test20": "test"}


def read_public(name: str) -> Corpus:
    """Reads the post-edits of `mlqe-pe/PAIR/SPLIT`."""
    known = [f"mlqe-pe/{pair}/{split}" for pair in PAIRS for split in _SPLITS]
    if name not in known:
        raise UserError(f"{name}: no such public corpus. {suggestion(name, known)}")
    _, pair, split = name.split("/")
    texts = _unpacked("post-editing", pair, _SPLITS[split], wmt.ENDINGS)
    return Corpus(
        name, list(wmt.parse(name, texts, lambda ending: io.StringIO(texts[ending]))), tokenized=True
    )


def assessed(pair: str, split: str) -> Corpus:
    """Returns the post-edits of "train" or "dev", with their direct assessments where they have any.

    The raters' guidelines put "conveys the meaning" at 70 of 100 and above, and major errors below 50. The
    `score` is put on the scale of MQM, on which one major error costs 5 points.
    """
    [table] = _unpacked("direct-assessments", pair, split, [f"{pair.replace('-', '')}.df.short.tsv"]).values()
    rows = (line.split("\t") for line in table.split("\n")[1:] if line)
    means = {_letters(row[1] + row[2]): float(row[4]) for row in rows}
    corpus = read_public(f"mlqe-pe/{pair}/{split}")
    segments = []
    for segment in corpus.segments:
        if mean := means.get(_letters(segment.source + segment.translation)):
            wrong = float(scipy.special.expit((60 - mean) / 7))
            segment = dataclasses.replace(segment, wrong=wrong, score=-25 * (1 - mean / 100) ** 2)
        segments.append(segment)
    return corpus.having(segments)


def critical_errors(pair: str, split: str) -> Corpus:
    """`wrong` is the share of three votes. A major error that is not critical gets no vote."""
    path = fetch(f"mlqe-pe/data/catastrophic_errors/{pair.replace('-', '')}_majority_{split}.tsv")
    rows = (line.split("\t") for line in path.read_bytes().decode().split("\n") if line)
    segments = [
        Segment(name, source, as_typed(translation), wrong=statistics.fmean(json.loads(votes)))
        for name, source, translation, votes, _ in rows
    ]
    return Corpus(f"critical errors, {pair}", segments, tokenized=False)


def _unpacked(part: str, pair: str, split: str, endings: Collection[str]) -> dict[str, str]:
    texts = {}
    with tarfile.open(fetch(f"mlqe-pe/data/{part}/{split}/{pair}-{split}.tar.gz")) as archive:
        for member in archive:
            ending = Path(member.name).name.partition(".")[2]
            if ending in endings and (stream := archive.extractfile(member)):
                texts[ending] = stream.read().decode()
    return texts


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
