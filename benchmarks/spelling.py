"""Puts translators' misspellings back into whole catalogues, and counts what the rule `spelling` says.

usage: python -m benchmarks.spelling [--dev]

$POSTEDIT_DATA holds corrections/, and $POSTEDIT_REPOSITORIES a clone of each of its projects.
misspellings.txt has a hash for each `slip` that is a misspelling; those are model-labelled.
A language counts if a Hunspell dictionary is installed for it.
The rule was tuned on the projects of --dev alone.
"""

import argparse
import collections
import dataclasses
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.common import print_table
from corpora.checks import dictionaries, spelling
from corpora.checks.terms import NO_TERMS
from corpora.segments import Catalogue, Segment
from postedit.checking.rules import state_of
from trainers.material import corrections, projects
from trainers.material.corrections import Correction

DEV = ("aosp-", "commons-", "django", "excalidraw", "godot")


def is_misspelling(row: Correction, hashes: set[str]) -> bool:
    key = "\t".join([row.project, row.locale, row.id, row.before])
    return hashlib.sha256(key.encode()).hexdigest()[:12] in hashes


def replanted(shipped: Sequence[Segment], rows: Sequence[Correction]) -> tuple[list[Segment], list[Segment]]:
    """Returns the strings that stay, and those with a misspelling. Its English may have changed since."""
    ids = {row.id for row in rows}
    planted = [
        dataclasses.replace(shipped[0], id=row.id, source=row.source, translation=row.before) for row in rows
    ]
    return [segment for segment in shipped if segment.id not in ids], planted


def counts(project: projects.Project, rows: Sequence[Correction]) -> collections.Counter[str]:
    found = collections.Counter[str]()
    for locale in sorted({row.locale for row in rows}):
        files = project.readable(project.clone(), locale)
        shipped = [segment for _, segments in files for segment in segments if not state_of(segment)]
        if not shipped or not dictionaries.find(shipped[0].details.language, ()):
            continue
        others, planted = replanted(shipped, [row for row in rows if row.locale == locale])
        faults = spelling.faults([Catalogue(Path(locale), others + planted)], NO_TERMS)
        noted = {id(segment) for _, segment, _ in faults}
        for name, segments in (("shipped", others), ("misspelled", planted)):
            found[name] += len(segments)
            found[f"{name}, noted"] += sum(id(segment) in noted for segment in segments)
    return found


def table(is_dev: bool) -> Iterator[list[object]]:
    hashes = set(Path(__file__).with_name("misspellings.txt").read_text(encoding="utf-8").split())
    every = [one for use in (projects.TRAIN, projects.DEV, projects.TEST) for one in projects.projects(use)]
    chosen = [project for project in every if project.files and project.name.startswith(DEV) == is_dev]
    rows = [row for row in corrections.corrections(chosen) if is_misspelling(row, hashes)]
    total = collections.Counter[str]()
    for project in chosen:
        if own := counts(project, [row for row in rows if row.project == project.name]):
            total += own
            yield figures(project.name, own)
    yield figures("all", total)


def figures(name: str, found: collections.Counter[str]) -> list[object]:
    caught, noted = (found[f"{kind}, noted"] / found[kind] for kind in ("misspelled", "shipped"))
    return [name, found["misspelled"], caught, found["shipped"], noted]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true")
    header = ["", "misspellings", "caught", "shipped strings", "with a note"]
    print_table("Spelling", header, table(parser.parse_args().dev))


if __name__ == "__main__":
    main()
