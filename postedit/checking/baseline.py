"""The findings that a project has accepted, one a line and sorted, so that the file diffs well."""

import contextlib
import functools
import hashlib
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from configs.errors import UserError
from corpora import files
from corpora.checks import RULES
from corpora.checks.rule import Scope
from corpora.segments import Segment
from postedit.checking.findings import Finding

DEFAULT_NAME = "postedit-baseline.jsonl"
# Release 0.3 wrote no messages, and wrote this for a string that was marked correct under all of its rules.
_ANY_RULE = "*"
_RULES_OF_0_3 = (
    "placeholder",
    "number",
    "address",
    "plural",
    "whitespace",
    "length",
    "untranslated",
    "language",
    "glossary",
    "meaning",
    "consistency",
    "empty",
    "fuzzy",
)
_MOST_OF_AN_ID = 80
_PROBABILITY = re.compile(r" \(\d\.\d+\)$")
_PLACE = re.compile(r'(?<=") at [^"]+:\d+$|,? (?:at|on|in) line \d+\b')


class Entry(NamedTuple):
    """One fault of one string. Without a message, it stands for each fault of its rule."""

    # Relative to the baseline's own folder.
    file: str
    id: str
    rule: str
    message: str
    # Of the id, the source and the translation.
    hash: str


def lasting(rule: str, message: str) -> str:
    """Returns a message without what changes while the fault stays: a probability, or another line."""
    if rule == "meaning":
        return "likely wrong"
    return _PLACE.sub("", _PROBABILITY.sub("", message))


class Baseline:
    """It always answers by the file as it is now, and each change is made to the file as it is then."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._name_of = functools.cache(self._relative)
        # What identifies the file's content, and each entry with its reason.
        self._known = files.stamp(path), _read(path)

    @property
    def entries(self) -> Mapping[Entry, str]:
        """Returns each entry with its reason, which may be empty."""
        stamp = files.stamp(self.path)
        if stamp != self._known[0]:
            self._known = stamp, _read(self.path)
        return self._known[1]

    def accepts(self, finding: Finding) -> bool:
        entries = self.entries
        return bool(entries) and any(one in entries for one in _covering(self._entry(finding)))

    def accept(self, findings: Iterable[Finding], reason: str = "") -> int:
        """Accepts these faults and no others. Returns how many of them were not accepted before."""
        return self.accept_each((finding, reason) for finding in findings)

    def accept_each(self, findings_and_reasons: Iterable[tuple[Finding, str]]) -> int:
        added = 0
        with self._changing() as entries:
            for finding, reason in findings_and_reasons:
                entry = self._entry(finding)
                is_new = not any(one in entries for one in _covering(entry))
                added += is_new
                if is_new or reason:
                    entries[entry] = reason
        return added

    def withdraw(self, findings: Iterable[Finding]) -> None:
        """Makes these findings count again."""
        with self._changing() as entries:
            for entry in map(self._entry, findings):
                for one in _covering(entry):
                    entries.pop(one, None)

    def renew(
        self,
        findings: Iterable[Finding],
        read: Mapping[Path, Sequence[Segment]],
        idle: Collection[str] = (),
        reason: str = "",
    ) -> None:
        """Accepts a run's findings, and drops the entries that the run shows to be of no more use.

        `findings` include the notes, which stay accepted but are not added. `read` has every string of each
        file that was checked, and `idle` the rules that did not run.
        """
        found = [(self._entry(finding), finding.is_note) for finding in findings]
        names = {self._name_of(path): segments for path, segments in read.items()}
        hashes = functools.cache(lambda name: set(map(_hash, names[name])))
        with self._changing() as entries:
            before = dict(entries)
            replaced = {one for entry, _ in found for one in _covering(entry)}
            for entry in before:
                if entry.file not in names or entry.rule in idle:
                    continue
                del entries[entry]
                if entry.hash not in hashes(entry.file):
                    continue
                if entry.rule == _ANY_RULE:
                    unjudged = (rule for rule in _RULES_OF_0_3 if rule in idle)
                    entries.update({entry._replace(rule=rule): before[entry] for rule in unjudged})
                elif entry not in replaced and _depends_on_the_run(entry.rule):
                    entries[entry] = before[entry]
            for entry, is_note in found:
                reasons = [before[one] for one in _covering(entry) if one in before]
                if reasons or not is_note:
                    entries[entry] = reasons[0] if reasons else reason

    def _relative(self, file: Path) -> str:
        return Path(os.path.relpath(file.resolve(), self.path.resolve().parent)).as_posix()

    def _entry(self, finding: Finding) -> Entry:
        name, segment = self._name_of(finding.path), finding.segment
        message = lasting(finding.rule, finding.message)
        return Entry(name, segment.id[:_MOST_OF_AN_ID], finding.rule, message, _hash(segment))

    @contextlib.contextmanager
    def _changing(self) -> Iterator[dict[Entry, str]]:
        with files.locked(self.path):
            before = _read(self.path)
            entries = dict(before)
            yield entries
            if entries != before:
                _write(self.path, entries)
            self._known = files.stamp(self.path), entries


def _covering(entry: Entry) -> list[Entry]:
    """Returns the entries of which any one accepts a fault, the narrowest first."""
    of_its_rule = entry._replace(message="")
    if entry.rule not in _RULES_OF_0_3:
        return [entry]
    return [entry, of_its_rule, of_its_rule._replace(rule=_ANY_RULE)]


def _depends_on_the_run(rule: str) -> bool:
    """Other files, another model or another glossary may find what this run did not."""
    return rule in RULES and (RULES[rule].scope is Scope.PROJECT or RULES[rule].takes_terms)


def _hash(segment: Segment) -> str:
    texts = json.dumps([segment.id, segment.source, segment.translation])
    return hashlib.sha256(texts.encode()).hexdigest()[:16]


def _read(path: Path) -> dict[Entry, str]:
    entries = {}
    for number, line in enumerate(files.read_lines(path, "utf-8") if path.exists() else (), start=1):
        if not line.strip():
            continue
        try:
            fields = {"message": "", "reason": ""} | json.loads(line)
            if not all(isinstance(value, str) for value in fields.values()):
                raise TypeError(line)
            reason = fields.pop("reason")
            entries[Entry(**fields)] = reason
        except (ValueError, TypeError, RecursionError):
            raise UserError(
                f"{path}, line {number}: is no entry of a baseline. Mend or remove the line."
            ) from None
    return entries


def _write(path: Path, entries: Mapping[Entry, str]) -> None:
    lines = []
    for entry, reason in sorted(entries.items()):
        fields = entry._asdict() | {"reason": reason}
        for optional in ("message", "reason"):
            if not fields[optional]:
                del fields[optional]
        lines.append(json.dumps(fields, ensure_ascii=False) + "\n")
    with files.replacing(path) as scratch:
        scratch.write_bytes("".join(lines).encode(errors="backslashreplace"))
