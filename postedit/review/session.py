"""What the pages and the background work share while the app runs."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from configs.errors import UserError
from corpora import localisation
from corpora.corrections import texts, writing
from corpora.corrections.records import Cause, Correction
from corpora.segments import Segment
from postedit.checking.findings import Finding
from postedit.checking.rules import to_judge
from postedit.checking.scores import Scorer
from postedit.checking.settings import Project
from postedit.reports.findings import skipped_lines
from postedit.review import store
from postedit.review.accepting import Fault, as_faults
from postedit.review.following import Follower
from postedit.review.inputs import refuse_broken
from postedit.review.store import Row, Store
from postedit.review.strings import Strings


class Session:
    def __init__(
        self, store: Store, project: Project, ranker: str, find_files: Callable[[], Sequence[Path]] = list
    ) -> None:
        """`find_files` searches the project's PATHs again."""
        self.store, self.project, self.ranker = store, project, ranker
        # None until the tagger is set up, and for good with `--model none`.
        self.scorer: Scorer | None = None
        # What the background work is doing, and what is wrong with which file or job.
        self.activity = "Reading the files"
        skipped = skipped_lines([one for one in project.skipped if one.fails])
        self.troubles = {line: line for line in skipped}
        # Set when there may be something new for the background work.
        self.changed = threading.Event()
        self.stopping = threading.Event()
        self.files = Follower(store, project, find_files, self.troubles)
        self._tagging = threading.Lock()

    @property
    def problems(self) -> list[str]:
        return list(self.troubles.values())

    def strings(self) -> contextlib.AbstractContextManager[Strings]:
        return self.files.strings()

    def row(self, sentence: int) -> Row:
        with self.store.transaction() as database:
            return store.sentence(database, sentence)

    def plain_faults(self, row: Row, text: str) -> list[Fault]:
        """Returns what the rules that need no other string say of `text` as a translation of `row`."""
        segment = store.segment_of(row, texts.fitted(store.segment_of(row), text))
        return as_faults(self.project.rules.plain_findings(self.store.file(row["file"]), segment))

    def writable(self, row: Row, text: str) -> str:
        """Returns `text` as it would be written. Raises now what writing it would refuse later.

        It reads the file, so call it outside a transaction.
        """
        segment, path = store.segment_of(row), self.store.file(row["file"])
        refuse_broken(segment, text)
        if localisation.format_of(path):
            refusal = writing.refusal(path, self.project.reading, correction_of(row, text))
            # What is wrong with the file, and not with the text, may pass. Such a text is kept.
            if refusal and refusal.cause in (Cause.TEXT, Cause.RULE):
                raise UserError(f"Not saved: {refusal.message}.")
        return texts.fitted(segment, text)

    def verdicts(self, segments: Sequence[Segment]) -> list[dict[str, Any] | None]:
        """Returns the tagger's verdict on each segment that it judges."""
        if not self.scorer:
            return [None] * len(segments)
        pairs = [(one.source, one.translation) for segment in segments for one in to_judge(segment)]
        with self._tagging:
            found = self.scorer.verdicts(pairs)
        findings = (self.project.rules.meaning(Path(), segment, found) for segment in segments)
        return [_as_verdict(finding) if finding else None for finding in findings]


def correction_of(row: Row, text: str) -> Correction:
    line = store.segment_of(row).details.line
    return Correction(str(row["id"]), row["unit"], row["source"], [row["translation"]], text, line=line)


def _as_verdict(finding: Finding) -> dict[str, Any]:
    """The spans of a message with choices count in one of its variants, and cannot be laid over it."""
    whole, judged = finding.segment, finding.shown
    fits = (judged.source, judged.translation) == (whole.source, whole.translation)
    return {
        "probability": finding.probability,
        "spans": finding.spans if fits else [],
        "faults": [] if finding.is_note else as_faults([finding]),
    }
