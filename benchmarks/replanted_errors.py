"""Puts the errors that translators once made back into whole projects, and runs `postedit check` on them.

usage: python -m benchmarks.replanted_errors [MODEL] [--others N] [--use test|dev] [--keep FOLDER]

$POSTEDIT_DATA holds corrections/, and $POSTEDIT_REPOSITORIES a clone of each project that
trainers/material/projects.tsv lists for that use. The harmless rewordings go back in too, so that having been
changed later is no sign of an error.
"""

import argparse
import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.common import FINDINGS, print_table, run_module
from configs.reading import PLAIN
from corpora import localisation
from corpora.segments import Segment
from corpora.splits import sample
from corpora.tagging import error_metrics
from serving import locations
from trainers.material import corrections, projects
from trainers.material.corrections import ACCEPTABLE, ERRORS, Correction

SEED = 0
HEADER = [
    "",
    "errors",
    "other strings",
    "AUC",
    "caught at 5% false alarms",
    "of `meaning`",
    "of `sense`",
    "caught by default",
    "false alarms by default",
]


class String(NamedTuple):
    """A translated string of a project, and the correction that is undone in it."""

    file: Path
    place: int
    segment: Segment
    undone: Correction | None

    @property
    def label(self) -> str:
        return self.undone.label if self.undone else ""


def strings_of(project: projects.Project, root: Path, rows: Sequence[Correction]) -> Iterator[String]:
    """Yields the strings of each locale that has a label. A row whose English has changed finds no string."""
    # Where a string has several labels, an error's comes last and stays.
    ordered = sorted((row for row in rows if row.label in (*ERRORS, ACCEPTABLE)), key=lambda row: row.label)
    labelled = {(row.locale, row.id, row.source): row for row in ordered}
    for locale in sorted({row.locale for row in ordered}):
        for file, segments in project.readable(root, locale):
            for place, segment in enumerate(segments):
                if segment.translation.strip():
                    yield String(
                        file, place, segment, labelled.pop((locale, segment.id, segment.source), None)
                    )


def replant(strings: Sequence[String], others: int) -> list[String]:
    """Writes the earlier texts. Returns the errors and a sample of the `others`, and empties the rest."""
    rest = [string for string in strings if string.label not in ERRORS]
    kept = [string for string in strings if string.label in ERRORS] + sample(rest, others or len(rest), SEED)
    new: dict[Path, dict[int, str]] = {string.file: {} for string in strings}
    for string in strings:
        new[string.file][string.place] = ""
    for string in kept:
        if string.undone:
            new[string.file][string.place] = string.undone.before
        else:
            del new[string.file][string.place]
    for file, texts in new.items():
        file.write_bytes(localisation.with_translations(file, PLAIN, texts))
    return kept


def meanings(files: Sequence[Path], model: str, work: Path, *flags: str) -> dict[tuple[Path, str], float]:
    """Returns the probability of each finding of the rule `meaning`, by its file and id."""
    output = work / "findings.jsonl"
    options = ["--model", model, "--cache_dir", str(work / "scores"), "--output", str(output), *flags]
    run_module("postedit", "check", *files, *options, statuses=(0, FINDINGS))
    records = map(json.loads, output.read_bytes().splitlines())
    return {
        (Path(record["file"]).resolve(), record["id"]): record["error_probability"]
        for record in records
        if record["rule"] == "meaning" and record["level"] == "error"
    }


def scored(project: projects.Project, model: str, others: int, work: Path) -> pd.DataFrame:
    """Returns a row for each error, and for each other string that `check` asks the model about."""
    root = (work / project.name).resolve()
    shutil.copytree(project.clone(), root, ignore=shutil.ignore_patterns(".git"), symlinks=True)
    kept = replant(list(strings_of(project, root, corrections.corrections([project]))), others)
    files = sorted({string.file for string in kept})
    probabilities = meanings(files, model, work, "--error_threshold=0")
    flagged = meanings(files, model, work)
    return pd.DataFrame(
        {
            "project": project.name,
            "label": string.label,
            "source": string.segment.source,
            "translation": string.undone.before if string.undone else string.segment.translation,
            "probability": probabilities.get(key, 0.0),
            "flagged": key in flagged,
        }
        for string in kept
        if (key := (string.file, string.segment.id)) in probabilities or string.label in ERRORS
    )


def figures(name: str, rows: pd.DataFrame) -> list[object]:
    is_error = rows.label.isin(ERRORS).to_numpy()
    probability, flagged = rows.probability.to_numpy(), rows.flagged.to_numpy()
    row: list[object] = [name, int(is_error.sum()), int((~is_error).sum())]
    row += [error_metrics.auc(is_error, probability), error_metrics.caught(is_error, probability)]
    for label in ERRORS:
        compared = ~is_error | (rows.label == label).to_numpy()
        row.append(error_metrics.caught(is_error[compared], probability[compared]))
    return [*row, float(np.mean(flagged[is_error])), float(np.mean(flagged[~is_error]))]


def table(model: str, use: str, others: int, work: Path) -> Iterator[list[object]]:
    parts = []
    for project in projects.projects(use):
        parts.append(scored(project, model, others, work))
        yield figures(project.name, parts[-1])
    pooled = pd.concat(parts)
    pooled.to_csv(work / "strings.csv", index=False)
    yield figures("all", pooled)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default=locations.DEFAULT_TAGGER)
    parser.add_argument("--others", type=int, default=2000, help="The other strings of a project; 0 is all.")
    parser.add_argument("--use", choices=(projects.TEST, projects.DEV), default=projects.TEST)
    parser.add_argument(
        "--keep", type=Path, help="A new folder for the projects, and for each string's score."
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = table(arguments.model, arguments.use, arguments.others, arguments.keep or Path(scratch))
        print_table("Replanted errors", HEADER, rows)


if __name__ == "__main__":
    main()
