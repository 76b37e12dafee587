"""What MLQE-PE has beside its post-edits: direct assessments, and WMT21's critical errors."""

import dataclasses
import json
import statistics

import scipy.special

from corpora.segments import Corpus, Segment
from corpora.tagging.public.mlqe_pe import read_public, unpacked
from corpora.tagging.respacing import as_typed
from trainers.material.sources import fetch

CRITICAL_PAIRS = ("en-cs", "en-de", "en-ja", "en-zh")


def assessed(pair: str, split: str) -> Corpus:
    """Returns the post-edits of "train" or "dev", with their direct assessments where they have any.

    The raters' guidelines put "conveys the meaning" at 70 of 100 and above, and major errors below 50. The
    `score` is put on the scale of MQM, on which one major error costs 5 points.
    """
    archive = fetch(f"mlqe-pe/data/direct-assessments/{split}/{pair}-{split}.tar.gz")
    [table] = unpacked(archive, [f"{pair.replace('-', '')}.df.short.tsv"]).values()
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


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
