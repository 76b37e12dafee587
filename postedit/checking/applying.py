"""Carries out a table's rows for one file: corrections go into the file, and verdicts into the baseline."""

import collections
import dataclasses
from collections.abc import Sequence
from pathlib import Path

from configs.errors import UserError
from configs.reading import Reading
from corpora.checks import RULES
from corpora.checks.rule import Level, Scope
from corpora.corrections import texts, writing
from corpora.corrections.matching import CHANGED, Strings, holds
from corpora.corrections.records import Cause, Correction, Refusal, Result
from corpora.corrections.rows import Row
from corpora.segments import Segment
from postedit.checking.findings import Finding
from postedit.checking.rules import Rules
from postedit.checking.verdicts import accepted_by, shown_in

# These only give notes, which a row accepts in the words that it shows.
_SLOW = [name for name, rule in RULES.items() if rule.level is Level.NOTE and rule.scope is not Scope.FILE]
_STILL_FUZZY = "stays fuzzy, and so unused, until each form of its plural is corrected or marked right"


@dataclasses.dataclass
class Outcome:
    applied: int = 0
    # The corrections that the file held already.
    present: int = 0
    refused: list[tuple[Correction, Refusal]] = dataclasses.field(default_factory=list)
    remarks: list[tuple[Correction, str]] = dataclasses.field(default_factory=list)
    # Each finding that is to be accepted, with its reason.
    accepted: dict[Finding, str] = dataclasses.field(default_factory=dict)


def applied(path: Path, reading: Reading, rows: Sequence[Row]) -> Outcome:
    outcome = Outcome()
    outcome.refused += [(row.correction, Refusal(Cause.TEXT, row.problem)) for row in rows if row.problem]
    usable = [row for row in rows if not row.problem]
    corrected = [row for row in usable if not row.accepts]
    if marked := [row for row in usable if row.accepts]:
        corrected += _accept(path, reading, marked, outcome)
    if corrected:
        results = writing.write(writing.plan(path, reading, [row.correction for row in corrected]))
        for row, result in zip(corrected, results, strict=True):
            _record(path, row, result, outcome)
    order = {row.correction.place: number for number, row in enumerate(rows)}
    outcome.refused.sort(key=lambda both: order[both[0].place])
    return outcome


def _accept(path: Path, reading: Reading, rows: Sequence[Row], outcome: Outcome) -> list[Row]:
    """Returns the rows of fuzzy strings. Such a one is confirmed in its file, for users to see it."""
    try:
        _, catalogue = writing.read(path, reading)
    except (UserError, OSError) as error:
        outcome.refused += [(row.correction, writing.file_refusal(error)) for row in rows]
        return []
    current = collections.defaultdict(list)
    for finding in Rules(_SLOW).file_findings(catalogue):
        current[finding.segment].append(finding)
    # A finding may be about a key that is no segment, such as one that the source has lost.
    known = set(catalogue.segments)
    strings = Strings([*catalogue.segments, *(segment for segment in current if segment not in known)])
    confirming = []
    for row in rows:
        number = strings.find(row.correction)
        if isinstance(number, Refusal):
            outcome.refused.append((row.correction, number))
        elif _is_confirmed(segment := strings.segments[number], row):
            outcome.present += 1
        elif not holds(segment, row.correction.seen):
            outcome.refused.append((row.correction, CHANGED))
        elif segment.details.fuzzy and segment.translation:
            confirming.append(row._replace(correction=row.correction._replace(text=segment.translation)))
        else:
            findings = accepted_by(row.findings, Finding(path, segment, "", ""), current[segment])
            outcome.accepted |= dict.fromkeys(findings, row.reason)
    return confirming


def _is_confirmed(segment: Segment, row: Row) -> bool:
    """Whether the row showed a fuzzy string that has been confirmed since, which leaves nothing to accept."""
    if segment.details.fuzzy or {rule for rule, _ in shown_in(row.findings or "")} != {"fuzzy"}:
        return False
    return holds(segment, [texts.fitted(segment, text) for text in row.correction.seen])


def _record(path: Path, row: Row, result: Result, outcome: Outcome) -> None:
    if result.refusal:
        outcome.refused.append((row.correction, result.refusal))
        return
    assert result.after
    if result.after.details.fuzzy and not result.changes:
        outcome.refused.append((row.correction, Refusal(Cause.TEXT, f"it {_STILL_FUZZY}")))
        return
    outcome.applied += result.changes
    outcome.present += not result.changes
    if result.after.details.fuzzy:
        outcome.remarks.append((row.correction, _STILL_FUZZY))
    for fault in result.overruled:
        outcome.remarks.append((row.correction, f"is marked right, which overrules: {fault.text}"))
        outcome.accepted[Rules().finding(path, result.after, *fault)] = row.reason
