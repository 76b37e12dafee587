"""What the pages and the background work share while the app runs."""

import dataclasses
import json
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from corpora.segments import Segment
from postedit.checking.checker import to_judge
from postedit.checking.findings import Finding
from postedit.checking.scores import Scorer
from postedit.checking.settings import Project
from postedit.review import store
from postedit.review.store import Database, Row, Store

# The queue goes by error_probability. A failed check adds 1 to it, and an unfinished string comes last.
_FAILED, _UNFINISHED = 1, -1


@dataclasses.dataclass
class Session:
    store: Store
    project: Project
    ranker: str
    # None until the tagger is set up, and for good with `--model none`.
    scorer: Scorer | None = None
    # What the background work is doing, and what went wrong in it.
    activity: str = "Reading the files"
    problems: list[str] = dataclasses.field(default_factory=list)
    # Set when there may be something new for the background work.
    changed: threading.Event = dataclasses.field(default_factory=threading.Event)
    _tagging: threading.Lock = dataclasses.field(default_factory=threading.Lock)

    def verdicts(self, segments: Sequence[Segment]) -> list[Finding | None]:
        """Returns the tagger's verdict on each segment that it judges."""
        if not self.scorer:
            return [None] * len(segments)
        pairs = [(one.source, one.translation) for segment in segments for one in to_judge(segment)]
        with self._tagging:
            found = self.scorer.verdicts(pairs)
        return [self.project.rules.meaning(Path(), segment, found) for segment in segments]

    def findings(self, file: Path, segment: Segment) -> list[Finding]:
        """Returns those of the plain checks that the baseline has not accepted."""
        found = self.project.rules.plain_findings(file, segment)
        return [one for one in found if not self.project.baseline.accepts(file, segment, one.rule)]

    def add_verdict(self, database: Database, row: Row, verdict: Finding | None) -> None:
        findings, priority, said = json.loads(row["findings"]), row["priority"], None
        if verdict:
            said = json.dumps(spans_of(verdict))
            if not self.project.baseline.accepts(
                self.store.file(row["file"]), store.segment_of(row), "meaning"
            ):
                priority += verdict.probability
                findings += [] if verdict.is_note else as_rows([verdict])
        database.execute(
            "UPDATE sentences SET findings = ?, verdict = ?, priority = ?, is_scored = 1 WHERE id = ?",
            [json.dumps(findings), said, priority, row["id"]],
        )


def as_rows(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    return [{"rule": one.rule, "message": one.message, "is_note": one.is_note} for one in findings]


def spans_of(verdict: Finding) -> dict[str, Any]:
    """The spans of a message with choices count in one of its variants, and cannot be laid over it."""
    whole, judged = verdict.segment, verdict.shown
    fits = (judged.source, judged.translation) == (whole.source, whole.translation)
    return {"probability": verdict.probability, "spans": verdict.spans if fits else []}


def save_findings(database: Database, sentence: int, findings: Sequence[Finding]) -> None:
    """Stores the plain checks' findings on a sentence's current version, which the tagger has yet to see."""
    priority = 0
    if any(not finding.is_note for finding in findings):
        priority = _FAILED
    elif any(finding.rule in ("empty", "fuzzy") for finding in findings):
        priority = _UNFINISHED
    database.execute(
        "UPDATE sentences SET findings = ?, verdict = NULL, priority = ?, is_scored = 0 WHERE id = ?",
        [json.dumps(as_rows(findings)), priority, sentence],
    )
