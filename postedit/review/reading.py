"""Reads one of the app's files, and tells when it has changed."""

import collections
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import scipy.stats

from configs.errors import UserError
from configs.reading import Reading
from corpora import files, localisation, tables
from corpora.ranking import trails
from corpora.segments import Catalogue, Segment
from postedit.checking.checker import read_catalogue
from postedit.checking.discovery import is_wanted
from postedit.checking.settings import Project
from postedit.review import store
from postedit.review.store import Database

Stamp = tuple[tuple[int, ...] | None, ...]


class Content(NamedTuple):
    catalogue: Catalogue
    # Of TRAILS, each segment's history. The segment is its latest version.
    histories: Sequence[trails.Sentence] = ()


def read(path: Path, project: Project) -> Content:
    reading = project.reading
    if localisation.format_of(path) or not _is_trails(path, reading):
        catalogue = read_catalogue(path, reading)
        if catalogue.flaws and not catalogue.segments:
            raise UserError(f"{path}, line {catalogue.flaws[0].line}: {catalogue.flaws[0].message}.")
        wanted = [one for one in catalogue.segments if is_wanted(one.details.language, project.languages)]
        return Content(catalogue._replace(segments=wanted))
    sentences = trails.read_trails(path, reading).sentences
    segments = [Segment(sentence.id, sentence.source, sentence.text[-1]) for sentence in sentences]
    return Content(Catalogue(path, segments), sentences)


def _is_trails(path: Path, reading: Reading) -> bool:
    is_table = path.suffix.lower() in tables.ENDINGS
    return is_table and tables.read_table(path, ["source"], reading).has("sentence_id")


def inputs_of(path: Path, reading: Reading) -> list[Path]:
    """Returns a file, and those that hold its source texts."""
    pairing = localisation.pairing(path, reading)
    return [path, *(pairing.sources if pairing else ())]


def stamp(paths: Iterable[Path]) -> Stamp:
    return tuple(map(files.stamp, paths))


def add_history(database: Database, number: int, history: trails.Sentence) -> int:
    """Adds the versions that the store lacks, and returns the latest."""
    waiting = collections.defaultdict(list)
    for version in store.versions(database, number):
        if version["origin"] == "table":
            waiting[version["text"], version["worker"]].append(version["id"])
    ids, new = [], []
    ranks = scipy.stats.rankdata(-history.quality, "min", nan_policy="omit")
    for i, (text, worker) in enumerate(zip(history.text, history.worker, strict=True)):
        if waiting[text, worker]:
            ids.append(waiting[text, worker].pop(0))
            continue
        columns = {
            "seconds": _known(history.seconds[i]),
            "imported_rating": _known(history.peer_rating[i]),
            "rank": _known(ranks[i]),
        }
        ids.append(store.add_version(database, number, text, "table", worker=worker, **columns))
        new.append(i)
    edits = [(ids[history.parent[i]], ids[i]) for i in new if history.parent[i] >= 0]
    database.executemany("UPDATE versions SET parent = ? WHERE id = ?", edits)
    return ids[-1]


def _known(number: float) -> float | None:
    return None if math.isnan(number) else float(number)
