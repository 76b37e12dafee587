"""Writes a table's corrections, or a ranking's winners, into the files, and its verdicts into the baseline.

usage: postedit apply REVIEW [FILE] [--baseline FILE]

REVIEW is a table from `postedit check` or `postedit tag` with post_edit or verdict cells filled, or one from
`postedit rank`. Without FILE, every file that it names is written. A row is refused if its string has changed
since, or if its correction fails the placeholder check or cannot be written. The others are applied, and the
status is then 1.
"""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from absl import flags

from configs import command_line, reading
from configs.errors import UserError
from postedit.checking import settings

if TYPE_CHECKING:
    from corpora.corrections.records import Correction
    from postedit.checking.applying import Outcome
    from postedit.checking.baseline import Baseline

ARGUMENTS = ["REVIEW", "[FILE]"]
FLAGS = flags.FlagValues()
settings.define_files(FLAGS)
_LOG = logging.getLogger("postedit")


@command_line.gate()
def main(review: str, name: str = "") -> int:
    from corpora.corrections.places import home_of, rows_by_file
    from corpora.corrections.records import Cause
    from corpora.corrections.rows import read_rows
    from postedit.checking.applying import applied

    file = _checked(name) if name else None
    rows, names = read_rows(Path(review), reading.from_flags(FLAGS))
    home = home_of(Path(review), names, file)
    files = rows_by_file(Path(review), rows, names, home, file)
    how, baseline = settings.configured(FLAGS, home)
    outcomes = {path: applied(path, how, own) for path, own in files.items()}
    # All is written before anything is printed, so that a closed pipe stops nothing half-way.
    try:
        added = _accept(baseline, list(outcomes.values()))
    finally:
        for path, outcome in outcomes.items():
            _report(path, outcome)
    if added:
        print(f"{baseline.path}: accepted {added}.")
    causes = {refusal.cause for outcome in outcomes.values() for _, refusal in outcome.refused}
    return command_line.USER_MISTAKE if Cause.FILE in causes else int(bool(causes))


def _checked(name: str) -> Path:
    from corpora import localisation
    from corpora.files import check_size

    if not localisation.format_of(name):
        raise UserError(
            f"{name}: is no localisation file. Its name must end in {', '.join(localisation.FORMATS)}."
        )
    check_size(Path(name))
    return Path(name)


def _accept(baseline: "Baseline", outcomes: list["Outcome"]) -> int:
    reasons = {finding: reason for outcome in outcomes for finding, reason in outcome.accepted.items()}
    return baseline.accept_each(reasons.items()) if reasons else 0


def _report(path: Path, outcome: "Outcome") -> None:
    from corpora.corrections.records import Cause

    def label(correction: "Correction") -> str:
        return repr(correction.id[:60])

    of_the_file = set()
    for correction, (cause, message) in outcome.refused:
        if cause is Cause.FILE:
            of_the_file.add(message)
        else:
            hint = " If that is meant, mark the row right." if cause is Cause.RULE else ""
            _LOG.warning("%s: refused %s: %s.%s", correction.place, label(correction), message, hint)
    for message in sorted(of_the_file):
        _LOG.error("error: %s.", message if message.startswith(str(path)) else f"{path}: {message}")
    for correction, remark in outcome.remarks:
        _LOG.warning("%s: %s %s.", correction.place, label(correction), remark)
    if outcome.present:
        _LOG.info("%s: holds %d of the corrections already.", path, outcome.present)
    print(f"{path}: applied {outcome.applied}, refused {len(outcome.refused)}.", flush=True)
