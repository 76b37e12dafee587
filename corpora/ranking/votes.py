"""Pairwise votes: a table of judgements between two versions of a sentence."""

import collections
import dataclasses
from pathlib import Path

import numpy as np
import pandas as pd

from configs.errors import UserError
from configs.reading import PLAIN, Reading
from corpora import tables
from corpora.ranking.trails import Trails, from_frame, read_trails

REQUIRED = ("first", "second", "better")


def read_judged(
    data: str | Path | pd.DataFrame, votes: str | Path | None = None, reading: Reading = PLAIN
) -> Trails:
    """Reads TRAILS, and the votes on them if there is such a file."""
    trails = from_frame(data) if isinstance(data, pd.DataFrame) else read_trails(data, reading)
    return (
        with_votes(trails, tables.read_table(Path(votes), REQUIRED, Reading(reading.encoding)))
        if votes
        else trails
    )


def with_votes(trails: Trails, table: tables.Table) -> Trails:
    """Adds the votes to their sentences. Votes on a sentence that `trails` lacks are passed over."""
    place = {
        name: (number, index)
        for number, sentence in enumerate(trails.sentences)
        for index, name in enumerate(sentence.version_ids)
        if name
    }
    present = {sentence.id for sentence in trails.sentences}
    counts: dict[int, np.ndarray] = {}
    ties: collections.Counter[int] = collections.Counter()
    columns = map(table.names, ("sentence_id", *REQUIRED))
    for row, (sentence_id, first, second, better) in enumerate(zip(*columns, strict=True)):
        if sentence_id and sentence_id not in present:
            continue
        for name in (first, second):
            if name not in place:
                raise UserError(f"{table.place(row)}: {name!r} is not a translation_id of {trails.name}.")
        (number, a), (other, b) = place[first], place[second]
        if number != other or a == b:
            raise UserError(f"{table.place(row)}: first and second must be two versions of one sentence.")
        if number not in counts:
            counts[number] = np.zeros((len(trails.sentences[number]),) * 2, dtype=np.int32)
        if better == first or better.lower() == "first":
            counts[number][a, b] += 1
        elif better == second or better.lower() == "second":
            counts[number][b, a] += 1
        elif better.lower() == "tie":
            ties[number] += 1
        else:
            raise UserError(f"{table.place(row)}: better is {better!r}. Write first, second or tie.")
    if not counts:
        raise UserError(f"{table.name}: no vote is about a sentence of {trails.name}. Check sentence_id.")
    sentences = [
        dataclasses.replace(sentence, votes=counts.get(number), tied_votes=ties[number])
        for number, sentence in enumerate(trails.sentences)
    ]
    return Trails(trails.table, sentences)
